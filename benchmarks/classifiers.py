"""Every bundled model beside its baseline on public corpora, with time and memory.

    python -m benchmarks.classifiers [WORD ...] [--training-only]

Runs the rows whose corpus or model contains every WORD, each in a process of its own, and prints a Markdown
table. Exits with 1 if a target is missed. `--training-only` cross-validates within the training part and never
scores a test set: use it to choose defaults.
"""

import argparse
import json
import resource
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from xml.etree import ElementTree

from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.verdict import MEASURES, direction, shown
from classifiers.estimators.recipe import FEATURE_SETS, EvaluationPlan, Recipe
from classifiers.estimators.registry import MODELS
from classifiers.files.examples import add_items, read_examples, read_lexicon
from tests.corpora import ROOT

Data = tuple[list[dict[str, str]], EvaluationPlan]
SPECIFIC = "specific: "
SOFT_TARGETS = {"soft-labels": 0.327, "per-annotator": 0.294}
"""Cross-entropies of a plain logistic regression on hs-brexit."""


def rows_of(name: str, items: str = "") -> list[dict[str, str]]:
    table, rows = read_examples(ROOT / name)
    if items:
        add_items(rows, table, ROOT / items)
    return rows


def semeval() -> Data:
    return rows_of("semeval2016-stance/train.csv"), EvaluationPlan(
        test=rows_of("semeval2016-stance/test.csv")
    )


def atheism() -> Data:
    rows = []
    for line in (ROOT / "atheism/atheism stance corpus.txt").read_text().splitlines()[1:]:
        first, overall, *specific = line.split("\t")
        stances = {SPECIFIC + name: stance for name, _, stance in (cell.partition(":") for cell in specific)}
        rows.append({"text": first.split(maxsplit=1)[1], "label": overall.partition(":")[2], **stances})
    return rows, EvaluationPlan(folds=10)


def death_penalty() -> Data:
    def text(element: ElementTree.Element, tag: str) -> str:
        return " ".join(element.findtext(tag, "").split())

    videos = ElementTree.parse(ROOT / "death-penalty/sub_stance_death_penalty_corpus.xml").getroot()
    targets = sorted({SPECIFIC + text(span, "sub_debate_target") for span in videos.iter("subdebate")})
    rows: list[dict[str, str]] = []
    for video in videos:
        latest: dict[str, str] = {}
        for comment in video.iter("comment"):
            row = dict.fromkeys(targets, "") | {
                "item": str(len(rows)),
                "parent": latest.get(text(comment, "replyToUser"), ""),
                "video": text(video, "url"),
                "text": text(comment, "text"),
                "label": text(comment, "debate_stance").lower(),
            }
            for span in comment.iter("subdebate"):
                row[SPECIFIC + text(span, "sub_debate_target")] = text(span, "sub_debate_stance").lower()
            latest[text(comment, "author")] = row["item"]
            rows.append(row)
    return rows, EvaluationPlan(group="video")


def hatefulness() -> Data:
    rows = rows_of("femhate/published_scores.csv", "femhate/items.csv")
    return [{"text": row["text"], "score": row["hate_all"]} for row in rows], EvaluationPlan(folds=10)


def judgments(corpus: str, one_in: int = 1) -> Data:
    """A tenth is held out. `one_in` thins the rest, to a sparse matrix."""
    training, test = [], []
    for row in rows_of(f"{corpus}/agreement.csv"):
        rest, digit = divmod(zlib.crc32(f"{row['annotator']}|{row['item']}".encode()), 10)
        if digit == 0:
            test.append(row)
        elif rest % one_in == 0:
            training.append(row)
    return training, EvaluationPlan(test=test)


def assertions(corpus: str) -> Data:
    return rows_of(f"{corpus}/agreement.csv", f"{corpus}/items.csv"), EvaluationPlan()


def hs_brexit() -> Data:
    def judged(name: str) -> list[dict[str, str]]:
        return [
            {
                "item": f"{name}-{key}",
                "text": one["text"],
                "annotator": person,
                "label": label,
                "group": group,
            }
            for key, one in json.loads((ROOT / f"hs-brexit/HS-Brexit_{name}.json").read_bytes()).items()
            for lists in [(one["annotators"], one["annotations"], one["other_info"]["annotators group"])]
            for person, label, group in zip(*(cell.split(",") for cell in lists), strict=True)
        ]

    return judged("train"), EvaluationPlan(test=judged("test"))


def agreement_scores() -> Data:
    rows = rows_of("nuanced-assertions/published_scores.csv", "nuanced-assertions/items.csv")
    return [{"text": row["text"], "score": row["agreement"]} for row in rows], EvaluationPlan()


# Each corpus with how it is read, and its measure.
CORPORA: dict[str, tuple[Callable[[], Data], str]] = {
    "semeval": (semeval, "f_avg"),
    "atheism": (atheism, "micro_f1"),
    "death-penalty": (death_penalty, "micro_f1"),
    "femhate hatefulness": (hatefulness, "pearson_r"),
    "femhate judgments": (partial(judgments, "femhate"), "accuracy"),
    "femhate judgments, a tenth": (partial(judgments, "femhate", 10), "accuracy"),
    "nuanced judgments": (partial(judgments, "nuanced-assertions"), "accuracy"),
    "femhate new assertions": (partial(assertions, "femhate"), "pearson_r"),
    "nuanced new assertions": (partial(assertions, "nuanced-assertions"), "pearson_r"),
    "nuanced agreement scores": (agreement_scores, "pearson_r"),
    "hs-brexit": (hs_brexit, "cross_entropy"),
    "femhate new texts": (partial(assertions, "femhate"), "cross_entropy"),
}


@dataclass(frozen=True)
class Case:
    corpus: str
    model: str
    variant: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    target: float | None = None
    seconds: float | None = None

    def title(self) -> str:
        return f"{self.model}, {self.variant}" if self.variant else self.model


def cases() -> Iterator[Case]:
    yield Case("semeval", "ngram-svm", target=0.685, seconds=60)
    yield from (Case("semeval", model) for model in ("maxent", "stacked", "rbf-svm"))
    every_set = [name for name in FEATURE_SETS if name not in ("bigrams", "thread")]
    yield Case("semeval", "ngram-svm", "every feature set", {"features": every_set})
    yield Case("semeval", "ngram-svm", "half the labels")
    yield Case("semeval", "ngram-svm", "half the labels, self-trained")
    for corpus, target in (("atheism", 0.66), ("death-penalty", 0.55)):
        yield Case(corpus, "ngram-svm", target=target)
        yield from (Case(corpus, model) for model in ("stacked", "multi-target"))
        yield Case(corpus, "multi-target", "gold stances", {"stances": "gold"})
    yield Case("death-penalty", "ngram-svm", "thread", {"features": ["words", "characters", "thread"]})
    yield Case("death-penalty", "rbf-svm", "HurtLex")
    yield Case("femhate hatefulness", "ngram-regression", target=0.35)
    rules = [name for name, entry in MODELS.items() if entry.task == "judgments"][1:-1]
    for corpus, target in (("femhate judgments", 0.825), ("nuanced judgments", 0.795)):
        yield Case(corpus, "factor", target=target)
        yield from (Case(corpus, model) for model in rules)
    yield from (Case("femhate judgments, a tenth", model) for model in ("factor", "item-majority"))
    yield from (Case(f"{name} new assertions", "similar-assertions") for name in ("femhate", "nuanced"))
    yield Case("nuanced agreement scores", "ngram-regression")
    for model, target in SOFT_TARGETS.items():
        yield Case("hs-brexit", model, "n-grams", {"encoder": "none"}, target)
        yield Case("femhate new texts", model, "n-grams", {"encoder": "none"})


def measure(case: Case, training_only: bool) -> tuple[dict[str, Any], float, float, float]:
    """The evaluation, its wall and CPU seconds, and the process's peak memory in MB."""
    rows, checks = CORPORA[case.corpus][0]()
    settings, unlabelled = dict(case.settings), []
    if case.model == "multi-target":
        settings["specific"] = [name for name in rows[0] if name.startswith(SPECIFIC)]
    if case.variant == "HurtLex":
        settings["lexicons"] = read_lexicon(ROOT / "hurtlex/hurtlex_EN.tsv")[1]
    if "self-trained" in case.variant:
        unlabelled = [{"text": row["text"], "target": row["target"]} for row in rows[1::2]]
    if "half" in case.variant:
        rows = rows[::2]
    checks = replace(checks, top=0, test=None if training_only else checks.test)
    wall, cpu = time.perf_counter(), time.process_time()
    result = evaluate(rows, Recipe(case.model, settings, unlabelled=unlabelled), checks)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return result, time.perf_counter() - wall, time.process_time() - cpu, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--training-only", action="store_true")
    options = parser.parse_args()
    if not ROOT.is_dir():
        sys.exit(f"{ROOT} is missing; set STANDPOINT_CORPORA to the folder of the corpora.")
    print(
        "| Corpus | Model | Measure | Result | Baseline | Target | Wall s | CPU s | MB |\n" + "|---" * 9 + "|"
    )
    missed = False
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for case in cases():
            if not all(word in f"{case.corpus} {case.title()}" for word in options.words):
                continue
            result, wall, cpu, peak = pool.submit(measure, case, options.training_only).result()
            key, verdict = CORPORA[case.corpus][1], ""
            found, baseline = result["measures"][key], result["baseline"]["measures"]
            if case.target and not options.training_only:
                met = direction(key) * (found["value"] - case.target) >= 0 and cpu < (
                    case.seconds or float("inf")
                )
                limit = f" in {case.seconds} s" if case.seconds else ""
                verdict, missed = f"{case.target}{limit}: {'met' if met else 'MISSED'}", missed or not met
            # A constant has no correlation, so scores are set beside the baseline by their error.
            beside = (
                f"MAE {baseline['mae']['value']:.3f} (model: {result['measures']['mae']['value']:.3f})"
                if "mae" in baseline
                else f"{baseline[key]['value']:.3f}"
            )
            cells = [case.corpus, case.title(), MEASURES[key], shown(found), beside, verdict]
            print("|", " | ".join([*cells, f"{wall:.0f}", f"{cpu:.0f}", f"{peak:.0f}"]), "|", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
