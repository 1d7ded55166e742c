from argparse import ArgumentParser
from pathlib import Path

from benchmarks.answering import scenarios, screen
from benchmarks.answering.peer import beside_potato

parser = ArgumentParser(description="What an answer costs. DATABASE_URL and REDIS_URL choose the stack.")
commands = parser.add_subparsers(required=True)

peer = commands.add_parser("peer", help="CPU per answer, beside Potato's")
peer.add_argument("--potato", type=Path, help="An environment with potato-annotation and gunicorn.")
peer.add_argument("--runs", type=int, default=5)
peer.add_argument("--items", type=int, nargs="+", default=[2000, 20_000])
peer.set_defaults(run=lambda given: beside_potato(given.potato, given.runs, given.items))

scale = commands.add_parser("scale", help="CPU per answer as a round grows, fills up and gets quotas")
scale.add_argument("--units", type=int, default=1_000_000)
scale.set_defaults(run=lambda given: scenarios.at_scale(given.units))

crowd = commands.add_parser("crowd", help="latency with many annotators who think")
crowd.add_argument("--annotators", type=int, default=1000)
crowd.set_defaults(run=lambda given: scenarios.under_a_crowd(given.annotators))

commands.add_parser("jobs", help="latency while jobs run").set_defaults(run=lambda _: scenarios.beside_jobs())

slow = commands.add_parser("screen", help="Chromium on a slow link")
slow.add_argument("--loads", type=int, default=5, help="Of each kind's page.")
slow.set_defaults(run=lambda given: screen.on_a_slow_link(given.loads))

arguments = parser.parse_args()
arguments.run(arguments)
