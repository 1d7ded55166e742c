"""What sentence embeddings add to the grouping of assertions under review.

    python -m benchmarks.paraphrases

No corpus marks paraphrases. But someone who judged two of them should have judged them the same, so each
assertion is paired with the first of its group, and such judgments are counted.
"""

import os
from collections import defaultdict
from itertools import combinations

import django

from benchmarks.classifiers import rows_of
from classifiers.estimators.neural import embeddings
from classifiers.estimators.neural.embeddings import paraphrase_pairs
from classifiers.estimators.neural.encoders import sentence_encoder_for


def measure(corpus: str) -> None:
    from surveys.review.queries import Assertion, comparable_sets, first_of_group

    judgments: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows_of(f"{corpus}/agreement.csv"):
        judgments[row["item"]][row["annotator"]] = row["label"]
    items = rows_of(f"{corpus}/items.csv")
    encoder = sentence_encoder_for([row["text"] for row in items])
    assertions = [Assertion(row["item"], 0, "", row.get("topic", ""), row["text"], "") for row in items]
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for each in comparable_sets(assertions):
        ids, vectors = (
            [one.id for one in each],
            embeddings.sentence_vectors([one.original for one in each], encoder),
        )
        paraphrases = {ids[later]: ids[first] for later, first in paraphrase_pairs(vectors)}
        pairs["Any two of a topic"] += combinations(ids, 2)
        for name, known in (("Wording", {}), ("Wording and embeddings", paraphrases)):
            pairs[name] += [
                (one, first) for one, first in first_of_group(each, known).items() if one != first
            ]
    for name, found in pairs.items():
        same = [
            label == judgments[other][person]
            for one, other in found
            for person, label in judgments[one].items()
            if person in judgments[other]
        ]
        print(f"| {corpus} | {name} | {len(found):,} | {f'{sum(same) / len(same):.1%}' if same else ''} |")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "standpoint.settings")
    django.setup()
    print("| Corpus | Paired by | Pairs | Judged the same |\n|---|---|---|---|")
    for name in ("nuanced-assertions", "femhate"):
        measure(name)
