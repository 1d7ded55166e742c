"""Starting a dry run."""

from planning.launch.queries import TASK, require_draft
from planning.options import Seeded
from planning.results import request_result
from studies.models import Job, Round


def request_dry_run(round: Round, options: Seeded) -> Job:
    require_draft(round)
    return request_result(TASK, round, seed=options.seed)
