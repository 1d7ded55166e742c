"""A paragraph on a report's methods and figures, to paste into a paper."""

from collections.abc import Iterator
from typing import Any, cast

from agreement.display.methods.codebooks import on_codebook
from agreement.display.methods.opinions import on_groups, on_opinions, on_other_round, on_rankings
from agreement.display.sections.stand_ins import method_of
from agreement.display.words import counted, stated, written
from agreement.stats.results import ENDS, AdaptiveDesign, Figure, ReportData
from studies.kinds import Shape
from studies.kinds.follow_ups import condition_in_words

MOST_OPTIONS_NAMED = 8


def methods_paragraph(report: ReportData) -> str:
    """Pass the report through `for_sharing` first."""
    if not report["counts"]["judgments"]:
        return "No answers have been collected yet."
    sentences = [*_sample(report), *_active_learning(report.get("active_learning"))]
    sentences += _adaptive_design(report["adaptive"]) if report.get("adaptive") else ()
    if not Shape(report["shape"]).traits.is_free_text:
        results = RESULTS[Shape(report["shape"])]
        sentences += [*results(report), *on_groups(report), *on_other_round(report), *_exclusions(report)]
        if report["verdict"]["level"] == "too_early":
            sentences.append("These data do not yet settle whether the results are reliable.")
        sentences += filter(None, map(method_of, report.get("model_annotators", ())))
        sentences += _software(report)
    return " ".join(sentences)


def _software(report: ReportData) -> Iterator[str]:
    yield f"Figures were computed with Standpoint (random seed {report['seed']})."
    if software := report.get("software"):
        alpha = "α per option" if Shape(report["shape"]).traits.is_set else "α"
        taken = [
            f"{name} from {library}"
            for key, name in (("krippendorff_alpha", alpha), ("fleiss_kappa", "Fleiss’ κ"))
            if (found := report["measures"].get(key)) and (library := found.get("library"))
        ]
        tests = f"standard tests and intervals from SciPy {software['scipy']} and statsmodels {software['statsmodels']}"
        yield f"It takes {', '.join([*taken, 'and ' * bool(taken) + tests])}."


def _adaptive_design(design: AdaptiveDesign) -> Iterator[str]:
    waves = counted(design["waves"], "wave")
    if design["method"] == "best_worst":
        yield (
            f"The design was adaptive, with a budget of {counted(design['budget'] or 0, 'judgment')}: after a balanced "
            f"start, tuples were built in {waves} from the model’s scores, so that close and uncertain items met."
        )
        return
    if design["method"] == "labels":
        rule = f"its majority label had a Dawid–Skene score of {design['confidence']:g} or could not be overturned"
    else:
        rule = f"the 95% interval of the share who agreed was within ±{design['precision']:g}"
    budget = f", within a budget of {counted(design['budget'], 'judgment')}" if design["budget"] else ""
    yield (
        f"Judgments were allotted adaptively in {waves}{budget}: an item got {design['minimum']:,} to "
        f"{design['maximum']:,}, and no more once {rule}, which held for {design['settled']:,} of "
        f"{counted(design['items'], 'item')}."
    )
    yield (
        f"A random sample of {counted(design['full_depth'], 'item')} was given the maximum regardless, and "
        "coefficients of agreement rest on that sample alone."
    )


def _beside_the_margin(learning: dict[str, Any]) -> str:
    """Stored reports, and rounds that began under an earlier version, tell of the method that it had."""
    names = {"ngrams": "character n-grams", "embeddings": "sentence embeddings"}
    earlier = learning["similarities_used"] if learning.get("diversity", 1) else []
    by = " and ".join(names[one] for one in earlier if one in names)
    if not learning.get("took_turns"):
        return by and f" and by diversity in {by}"
    at_first = f" (at first {f'by diversity in {by} instead' if by else 'by the margin alone'})"
    return ", taking turns among the targets and the labels that it expected" + at_first * bool(earlier)


def _active_learning(learning: dict[str, Any] | None) -> Iterator[str]:
    if not learning:
        return
    yield (
        f"Items were ordered by active learning: a classifier ({learning['model']}), retrained as answers arrived, "
        f"chose {counted(learning['items_chosen'], 'labelled item')} by the margin between its two likeliest labels"
        f"{_beside_the_margin(learning)}. The others came in random order, among them a hold-out of "
        f"{learning['hold_out']:.0%} that it was never trained on."
    )
    if seen := learning["answers_with_suggestion"]:
        yield (
            f"Annotators saw its suggestion for {counted(seen, 'judgment')}, and gave that label in "
            f"{learning['suggestions_followed']:,}."
        )


def _sample(report: ReportData) -> Iterator[str]:
    counts, simulated = report["counts"], report.get("simulated", 0)
    people, items = counts["annotators"], counted(counts["items"], "item")
    who = "annotator" if Shape(report["shape"]).traits.has_majority else "participant"
    who = f"simulated {who}" if simulated and simulated == people else who
    source = f" from {counted(people, who)}" if people else ""
    if Shape(report["shape"]).traits.compares_items:
        yield (
            f"We collected {counted(counts['judgments'], 'best–worst judgment')}{source} on "
            f"{counted(counts['tuples'], 'tuple')} of {items}."
        )
    else:
        each = counts["judgments"] / max(counts["items"], 1)
        yield f"We collected {counted(counts['judgments'], 'judgment')} of {items}{source}, {each:.1f} per item."
        if passes := counts.get("passes"):
            yield f"Passes ({passes:,} of these) do not count towards the agreement scores."
    if simulated and simulated != people:
        yield f"Of these {who}s, {simulated:,} {'was' if simulated == 1 else 'were'} simulated."
    if excluded := len(report.get("exclusions", ())):
        yield f"The answers of {counted(excluded, 'further participant')} were excluded."
    if sentence := left_out_in_words(report):
        yield sentence
    yield from on_codebook(report)
    if report.get("discussion"):
        yield discussion_in_words(report)
    if closed_by := report.get("closed_by"):
        yield closed_by["reason"]


def discussion_in_words(report: ReportData) -> str:
    counts = report["discussion"]
    later = [f"{verb} {counted(n, 'answer')}" for verb in ("changed", "added") if (n := counts[verb])]
    then = f", and the annotators then {' and '.join(later)}" if later else ""
    return (
        f"After blind coding, {counted(counts['items'], 'item')} {'was' if counts['items'] == 1 else 'were'} opened "
        f"for discussion{then}. Reliability and the other figures here rest on the blind answers alone, and the "
        "gold on the final ones."
    )


def left_out_in_words(report: ReportData) -> str:
    counts = report.get("left_out") or {}
    items = [
        counted(n, f"{why} item") for why in ("excluded", "removed") if (n := counts.get(f"{why}_items"))
    ]
    if not items:
        return ""
    start, dropped = f"The figures leave out {' and '.join(items)}", counted(counts["judgments"], "judgment")
    if not Shape(report["shape"]).traits.compares_items:
        return f"{start}, with {dropped}."
    return (
        f"{start}, with {dropped} that picked such an item as best or worst. Judgments that only showed one "
        f"({counts['shortened_judgments']:,}) count for the rest of their tuple."
    )


def _labels(report: ReportData) -> Iterator[str]:
    measures, level = report["measures"], report["level"]
    alpha, several = measures["krippendorff_alpha"], len(report.get("questions", ())) > 1
    subject = f"For “{report['question']}”, " if several else ""
    yield f"{subject}Krippendorff’s α ({level}) was {_alpha(alpha)}."
    kappa = "cohen_kappa" if not measures["cohen_kappa"]["undefined"] else "fleiss_kappa"
    if level == "nominal" and not measures[kappa]["undefined"]:
        name = "Cohen’s" if kappa == "cohen_kappa" else "Fleiss’"
        observed = written(measures["percent_agreement"]["value"], "share")
        yield f"{name} κ was {stated(measures[kappa])}, with {observed} observed agreement."
    yield from _further_questions(report)
    if alpha["low"] is not None:
        yield from _intervals(alpha)
    if level != "nominal":
        yield "An item’s score is the mean of its ratings."
    elif gold := report.get("gold"):
        yield from _gold(gold)
    else:
        yield _majority(report)


def _sets(report: ReportData) -> Iterator[str]:
    yield from _on_options(report)
    yield from _further_questions(report)
    if (alpha := report["measures"]["masi_alpha"])["low"] is not None:
        yield from _intervals(alpha)
    if gold := report.get("gold"):
        yield from _gold(gold)
    else:
        least = (report.get("options") or {}).get("min_share")
        needed = f", if each majority had at least {least:.0%} of the votes" if least else ""
        disputed = sum(row["disputed"] for row in report["items"])
        without = f"; {counted(disputed, 'item')} had no such set" if disputed else ""
        yield f"An item’s labels are the options that most of its annotators ticked{needed}{without}."


def _on_options(part: Any) -> Iterator[str]:
    yield (
        f"For “{part['question']}”, where several options could be ticked, Krippendorff’s α with the MASI distance "
        f"(Passonneau 2006) was {_alpha(part['measures']['masi_alpha'])}."
    )
    alphas = {name: one["measures"]["krippendorff_alpha"] for name, one in part["labels"].items()}
    known = [(name, one) for name, one in alphas.items() if one["value"] is not None]
    if len(known) > MOST_OPTIONS_NAMED:
        known.sort(key=lambda pair: pair[1]["value"])
        ends = (f"{_alpha(one)} for “{name}”" for name, one in (known[0], known[-1]))
        yield f"Per option, α ran from {' to '.join(ends)}."
    elif known:
        yield f"Per option, α was {', '.join(f'{_alpha(one)} for “{name}”' for name, one in known)}."
    if any(one["offered"] < part["counts"]["judgments"] for one in part["labels"].values()):
        yield "An option that was not on offer for an answer counted as missing there."


def _further_questions(report: ReportData) -> Iterator[str]:
    for part in cast(list[ReportData], list(report.get("questions", {}).values())[1:]):
        name = part["question"]
        if Shape(part["shape"]).traits.is_set:
            yield from _on_options(part)
        else:
            yield f"For “{name}”, α ({part['level']}) was {_alpha(part['measures']['krippendorff_alpha'])}."
        if shown_if := part.get("shown_if"):
            yield (
                f"“{name}” was shown only if {condition_in_words(shown_if)}, and its figures rest on the "
                f"{counted(part['counts']['judgments'], 'judgment')} that answered it."
            )


def _alpha(found: Figure) -> str:
    """Readers hold α against its thresholds, so rounding must not carry it across one."""
    from agreement.stats.verdict import as_judged

    if found["low"] is None:
        return stated(found)
    return "{} (95% CI {} to {})".format(*(as_judged(found[end] or 0) for end in ENDS))


def _intervals(alpha: Figure) -> Iterator[str]:
    items = f"the {alpha['n']:,} items with two or more judgments"
    if "holds_for" not in alpha:
        yield f"Intervals come from 1,000 bootstrap draws of {items}."
        return
    crowd = alpha["holds_for"] == "a_crowd"
    people = " and of the annotators" * (crowd or alpha["low"] != alpha["low_by_items"])
    yield (
        f"Intervals come from 1,000 Bayesian bootstrap draws of {items}{people}, with a mid-p correction. They "
        f"hold for {'other annotators from the same pool' if crowd else 'these annotators'} on items like these."
    )


def _gold(gold: dict[str, Any]) -> Iterator[str]:
    """A release says how its labels were settled, which need not be by the majority."""
    yield f"Labels were settled by {gold['rule']}."
    if gold["curated"]:
        yield f"Curators decided {counted(gold['curated'], 'item')}."
    if gold["left_out"]:
        yield f"The dataset leaves out {counted(gold['left_out'], 'item')}."


def _majority(report: ReportData) -> str:
    least = (report.get("options") or {}).get("min_share")
    rule = "the most frequent one" + (f", if it had at least {least:.0%} of the votes" if least else "")
    disputed = sum(row["disputed"] for row in report["items"])
    without = f"; {counted(disputed, 'item')} had no such label" if disputed else ""
    return f"An item’s label is {rule}{without}."


def _spans(report: ReportData) -> Iterator[str]:
    measures = report["measures"]
    if report["verdict"]["measure"] != "masi_alpha":
        yield from _labels(report)
    else:
        yield from _further_questions(report)
    yield (
        f"Annotators marked {counted(report['counts']['spans'], 'span')}. On the sets of specific targets and "
        f"stances, α with the MASI distance was {stated(measures['masi_alpha'])}, and character-level F1 "
        f"between their spans was {stated(measures['boundary_f1'])}."
    )
    if carried := measures.get("span_question_alpha"):
        yield f"On the question about each span, α over overlapping spans on one target was {stated(carried)}."
    if (share := measures["coverage_polar"]["value"]) is not None:
        yield f"Of the items with a polar stance, {written(share, 'share')} had a specific target."


def _exclusions(report: ReportData) -> Iterator[str]:
    if whole := report.get("with_excluded"):
        measure = report["verdict"]["measure"] or ""
        names = {"split_half": "split-half reliability", "krippendorff_alpha": "α", "masi_alpha": "MASI α"}
        name = names.get(measure, "reliability")
        if found := whole["measures"].get(measure):
            yield f"With the excluded participants, {name} would be {stated(found)}."


RESULTS = {
    Shape.LABELS: _labels,
    Shape.SETS: _sets,
    Shape.SPANS: _spans,
    Shape.VOTES: on_opinions,
    Shape.CHOICES: on_rankings,
}
