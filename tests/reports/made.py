from tests.support.clients import ok


def report_of(round, **options):
    """A report computed now, through the API."""
    round.researcher.result(round.act("report", **options))
    return ok(round.researcher.get(f"{round.path}report/"))
