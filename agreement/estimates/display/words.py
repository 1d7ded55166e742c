"""Estimates as sentences: the answer, what the model was worth, and a paragraph for a paper."""

from collections.abc import Iterator

from agreement.display.words import counted, written
from agreement.estimates.options import EstimateReport
from agreement.stats.estimates.results import AltTest, Estimated, GroupEstimates
from agreement.stats.results import Figure

MEAN = "Mean"


def entries(
    report: EstimateReport, part: GroupEstimates | None = None
) -> Iterator[tuple[str | None, str, Estimated]]:
    """The mean, if there is one, and then each label's share: its key, its name and its figures."""
    part = part or report
    if part["mean"]:
        yield None, MEAN, part["mean"]
    for label in report["labels"]:
        yield label["key"], label["name"], part["shares"][label["key"]]


def name_of(report: EstimateReport, label: str | None) -> str:
    return next(name for key, name, _ in entries(report) if key == label)


def numbers(figure: Figure, share: bool) -> list[str]:
    """The value and the interval's ends, with as many digits as its width warrants. Shares are in percent."""
    values = [one for one in (figure["value"], figure["low"], figure["high"]) if one is not None]
    if not share:
        return [written(one, "short") for one in values]
    fine = max(map(abs, values)) < 0.1 or 0 < max(values) - min(values) < 0.04
    return [f"{100 * one:z.{int(fine)}f}".replace("-", "−") for one in values]


def stated(figure: Figure, share: bool, unit: str = "%") -> str:
    """As in “38% (35 to 41)”, or “38%” where people have labelled every item."""
    if figure["value"] is None:
        return written(None)
    value, *ends = numbers(figure, share)
    return (
        value + unit * share + (f" ({' to '.join(ends)})" if ends and figure["low"] != figure["high"] else "")
    )


def margin_in_words(report: EstimateReport, margin: float) -> str:
    return f"±{margin:.2g}" if report["mean"] else f"±{100 * margin:.2g} point{'s' * (margin != 0.01)}"


def leading(report: EstimateReport) -> tuple[str | None, str, Estimated]:
    """The mean, or else the largest share."""
    return max(entries(report), key=lambda one: (one[0] is None, one[2]["estimate"]["value"] or 0))


def headline(report: EstimateReport) -> str:
    key, name, entry = leading(report)
    if reason := entry["estimate"]["undefined"]:
        return f"There is no estimate yet. {reason}"
    figure, items = stated(entry["estimate"], key is not None), counted(report["items"], "item")
    answer = (
        f"The mean of the {items} is {figure}." if key is None else f"{figure} of the {items} are “{name}”."
    )
    if difference := _clearest_difference(report):
        return f"{answer} {difference}"
    return answer + " No difference between the groups is clear." * bool(report["differences"])


def _clearest_difference(report: EstimateReport) -> str:
    """The largest that is clear, for the leading label if it has one."""
    if not (clear := [one for one in report["differences"] if one["clear"]]):
        return ""
    first = leading(report)[0]
    found = max(clear, key=lambda one: (one["label"] == first, abs(one["estimate"]["value"] or 0)))
    label, sides = found["label"], []
    for name in (found["second"], found["first"]):
        entry = next(one for key, _, one in entries(report, report["groups"][name]) if key == label)
        where = name if name.startswith(("before ", "from ")) and report["period"] else f"in “{name}”"
        sides.append(f"{stated(entry['estimate'], label is not None)} {where}")
    what = "The mean" if label is None else f"“{name_of(report, label)}”"
    way = "up" if (found["estimate"]["value"] or 0) > 0 else "down"
    return f"{what} is {sides[0]}, {f'{way} from' if report['period'] else 'compared with'} {sides[1]}."


def worth_in_words(report: EstimateReport) -> str:
    key, name, entry = leading(report)
    if (worth := entry["worth"]) is None:
        return ""
    what, n = "the mean" if key is None else f"“{name}”", report["sampled"]
    if worth < 1.05:
        return f"For {what}, the model made the interval no narrower than people's labels alone do."
    about = f", or about {n * worth:,.0f}" if n * worth < report["items"] else ""
    return f"For {what}, the model made the {n:,} labelled items worth {worth:.1f} times as many{about}."


def alt_test_in_words(test: AltTest) -> str:
    if test["undefined"]:
        return f"The alternative annotator test could not be made. {test['undefined']}"
    return (
        f"The model {'passed' if test['passed'] else 'did not pass'} the alternative annotator test (Calderon, "
        f"Reichart and Dror 2025) against {counted(test['annotators'], 'annotator')} at ε = {test['epsilon']:g}, "
        f"with a winning rate of {written(test['winning_rate'], 'short')} and an advantage probability of "
        f"{written(test['advantage_probability'], 'short')}."
    )


def methods_paragraph(report: EstimateReport) -> str:
    people = f" from {counted(report['annotators'], 'annotator')}" if report["annotators"] else ""
    sentences = [
        f"People labelled {report['sampled']:,} of {counted(report['items'], 'item')}, {report['design']}, with "
        f"{counted(report['judgments'], 'judgment')}{people}.",
        "We estimated the mean over all items of the share of an item's judgments that give a label"
        f"{', and of its mean rating' * bool(report['mean'])}, "
        "weighting each sampled item by the inverse of its chance.",
    ]
    if report["model_used"]:
        sentences.append(
            f"The model “{report['model']}” labelled {report['predicted']:,} of the items, and its labels were "
            "corrected by the sample through prediction-powered inference with power tuning (Angelopoulos, Duchi "
            "and Zrnic 2023)."
        )
    sentences.append(
        "The 95% intervals approximate the Bayesian bootstrap by three moments, and allow for the finite corpus "
        "and for errors that the sample did not show."
    )
    shown = [one for one in entries(report) if one[0] is None or not report["mean"]]
    if found := [
        f"{name} {stated(one['estimate'], key is not None)}"
        for key, name, one in shown
        if one["estimate"]["n"]
    ]:
        sentences.append(f"The estimates were: {'; '.join(found)}.")
    if report["differences"]:
        sentences.append(
            f"Of {counted(len(report['differences']), 'difference')} by “{report['by']}”, "
            f"{sum(one['clear'] for one in report['differences']):,} held after Bonferroni's correction at 5%."
        )
    sentences += [_clearest_difference(report), worth_in_words(report)]
    if not report["alt_test"]["undefined"]:
        sentences.append(alt_test_in_words(report["alt_test"]))
    return " ".join(filter(None, sentences))
