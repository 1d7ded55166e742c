"""The methods paragraph's sentences on opinions, rankings and who holds them.

A report that an earlier version stored lacks some figures, and gets no sentence on them.
"""

from collections.abc import Iterator

from agreement.display.words import SCORES, TESTED_ON, counted, stated, written
from agreement.stats.results import GroupComparison, Measures, ReportData

MOST_PAIRS = 3
OUTCOMES = {"mean": "mean rating", "share_agree": "share agreeing"}


def _split_half(measures: Measures, how: str) -> Iterator[str]:
    half, whole = measures["split_half"], measures["spearman_brown"]
    if half["undefined"]:
        yield f"Split-half reliability was {stated(half)}."
        return
    corrected = "" if whole["undefined"] else f", or {stated(whole)} after the Spearman–Brown correction"
    yield f"Split-half reliability was r = {stated(half)} ({how}, averaged over {half['draws']} splits){corrected}."
    if (kept := measures.get("spearman_brown_well_judged")) and not kept["undefined"]:
        yield (
            f"Without the {counted(kept['left_out'], 'item')} with fewer than {kept['fewest']} answers, the "
            f"corrected figure was {stated(kept)}."
        )


def on_opinions(report: ReportData) -> Iterator[str]:
    measures = report["measures"]
    yield "An item’s agreement score is the number who agreed less the number who disagreed, divided by their sum."
    yield "Its share agreeing is the number who agreed, divided by that sum."
    if weighted := report.get("weighted"):
        shares = ", ".join(
            f"{one['attribute']} “{one['value']}” {one['population_share']:.0%}" for one in weighted["groups"]
        )
        yield (
            f"Participants were weighted by raking to the population’s shares ({shares}), which left an effective "
            f"sample size of {weighted['effective_n']:,.0f} (Kish) from {weighted['people']:,}. The scores, their "
            "reliability, division and polarization are weighted; α and all comparisons are not."
        )
        for name, count in weighted["unlisted"].items():
            if count:
                yield (
                    f"Those shares of {name} hold among all but {counted(count, 'participant')} with another value "
                    "or none."
                )
    yield from _split_half(measures, "participants halved at random")
    if "division" in measures:
        yield (
            f"Division, twice the chance that two participants differ on an item, was {stated(measures['division'])}, "
            "by a jackknife over participants."
        )
    polarization = stated(measures["polarization"] | {"low": None})
    yield f"Polarization of these votes, one minus the mean absolute score, was {polarization}."
    yield f"Krippendorff’s α was {stated(measures['krippendorff_alpha'])}."


def on_rankings(report: ReportData) -> Iterator[str]:
    measures = report["measures"]
    if apart := report.get("rankings"):
        what = "topics" if set(apart) <= report["topics"].keys() else "sets of items"
        yield f"Tuples stayed within {len(apart):,} {what}, so each was ranked apart."
    if "model_reliability" in measures:
        careless = sum(row["weight"] < 0.5 for row in report["annotators"])
        yield (
            "Counting scores are biased under such a design, so an item’s score is that of a max-diff logit with "
            f"a Gaussian prior (SD {report['prior_sd']:.2f}, estimated). Each participant was weighted by the "
            f"probability that their answers were not random, which was below one half for {careless or 'none'}."
        )
        yield f"The scores’ reliability, from their posterior variances, was {stated(measures['model_reliability'])}."
        return
    yield (
        "An item’s score is the number of times it was chosen as best less the number of times it was chosen "
        f"as worst, divided by its appearances ({measures['judgments_per_item']['value']:.1f} on average)."
    )
    single = report["counts"]["tuples"] == report["counts"]["judgments"]
    how = "the tuples, each answered once," if single else "each tuple’s answers"
    yield from _split_half(measures, f"{how} halved at random")
    if not single and not (by_tuples := measures["split_half_tuples"])["undefined"]:
        yield f"Halving the tuples instead gave r = {stated(by_tuples)}, uncorrected."
    if report["verdict"]["measure"] == "spearman_brown_people":
        yield f"Halving the participants, the corrected figure was {stated(measures['spearman_brown_people'])}."


def on_groups(report: ReportData) -> Iterator[str]:
    for pair in report["comparisons"][:MOST_PAIRS]:
        if "shuffles" not in pair:
            continue
        first, second = (
            f"“{name}” (n = {report['groups'][name]['counts']['annotators']:,})"
            for name in (pair["first"], pair["second"])
        )
        if found := [*_by_items(pair), *_by_means(pair)]:
            yield f"Between the groups {first} and {second}, {'; '.join(found)}."


def _by_items(pair: GroupComparison) -> Iterator[str]:
    r, by_chance = pair["measures"]["pearson_r"], pair["measures"]["pearson_r_shuffled"]
    if not r["undefined"]:
        against = "" if by_chance["undefined"] else f", against {stated(by_chance)} with membership permuted"
        yield f"Pearson’s r over items was {stated(r)}{against}"
    if pair["items_tested"]:
        yield (
            f"a difference was found on {pair['items_differing']:,} of {counted(pair['items_tested'], 'item')} "
            f"(max-T test with {pair['shuffles']} permutations of membership, familywise p < .05)"
        )


def _by_means(pair: GroupComparison) -> Iterator[str]:
    tests = [test for test in pair["tests"] if test["test"] == "welch_t" and not test["undefined"]]
    # With several labels a sentence for each would bury the rest, unless these tests are all that there is.
    if len(tests) > 1 and pair["tests_basis"] == "shared":
        return
    for test in tests:
        what = OUTCOMES.get(test["outcome"], f"share of “{test['outcome']}”")
        p = "< .001" if (test["p_adjusted"] or 0) < 0.001 else f"= {test['p_adjusted']:.3f}"
        first, second, t = (
            written(one, "short") for one in (test["first"], test["second"], test["statistic"])
        )
        yield (
            f"the participants’ {what} was {first} against {second}, "
            f"tested {TESTED_ON[pair['tests_basis'] or '']} (Welch’s t({test['df']:.1f}) = {t}, "
            f"p {p} with {pair['correction'].capitalize()}’s correction, Hedges’ g = {stated(test['effect'])})"
        )


def on_other_round(report: ReportData) -> Iterator[str]:
    if joined := report.get("joined"):
        measures = joined["correlation"]["measures"]
        theirs, r = SCORES[joined["correlation"]["scores"][1]].lower(), stated(measures["pearson_r"])
        yield f"Pearson’s r with the {theirs}s of the same items ({joined['with']}) was {r}."
        if "pearson_r_within" in measures:
            yield f"Within the separate rankings it was {stated(measures['pearson_r_within'])}."
