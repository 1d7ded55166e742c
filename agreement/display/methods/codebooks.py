"""The sentences on a codebook that changed."""

from collections.abc import Iterator

from agreement.display.words import counted
from agreement.stats.results import ReportData


def on_codebook(report: ReportData) -> Iterator[str]:
    if not (history := report.get("codebook")):
        return
    if later := history["versions"][1:]:
        changes = " ".join(f"In version {one['version']}, {'; '.join(one['changes'])}." for one in later)
        yield f"The codebook changed during the round. {changes}"
    if sentence := versions_in_words(report):
        yield sentence
    if recoded := history["recoded"]:
        yield (
            f"Items were sent back for recoding, and {counted(recoded, 'answer')} here replaced an earlier one by "
            "the same annotator, who saw it."
        )


def versions_in_words(report: ReportData) -> str:
    history = report["codebook"]
    if version := history["only_version"]:
        return (
            f"These figures cover the answers given under version {version} of the codebook, in its labels."
        )
    if len(history["versions"]) == 1:
        return ""
    given = [
        f"{one['answers']:,} under version {one['version']}" for one in history["versions"] if one["answers"]
    ]
    pooled = "The figures pool the codebook’s versions in the latest labels."
    return f"{pooled} Answers given: {', '.join(given)}." if given else pooled
