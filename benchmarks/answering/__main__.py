from argparse import ArgumentParser
from pathlib import Path

from benchmarks.answering import scenarios, screen

parser = ArgumentParser(description="What an answer costs. DATABASE_URL and REDIS_URL choose the stack.")
commands = parser.add_subparsers(required=True)

peer = commands.add_parser("peer", help="CPU per answer, beside Potato's")
peer.add_argument("--potato", type=Path, help="An environment with potato-annotation and gunicorn.")
peer.set_defaults(run=lambda given: scenarios.beside_potato(given.potato))

scale = commands.add_parser("scale", help="CPU per answer as a round grows, fills up and gets quotas")
scale.add_argument("--units", type=int, default=1_000_000)
scale.set_defaults(run=lambda given: scenarios.at_scale(given.units))

crowd = commands.add_parser("crowd", help="latency with many annotators who think")
crowd.add_argument("--annotators", type=int, default=1000)
crowd.set_defaults(run=lambda given: scenarios.under_a_crowd(given.annotators))

commands.add_parser("jobs", help="latency while jobs run").set_defaults(run=lambda _: scenarios.beside_jobs())
commands.add_parser("screen", help="Chromium on a slow link").set_defaults(
    run=lambda _: screen.on_a_slow_link()
)

arguments = parser.parse_args()
arguments.run(arguments)
