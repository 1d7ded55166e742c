"""Copying a round, as a pilot of it or to try new instructions."""

import re
from itertools import count
from random import Random
from typing import Any

from agreement.analysis.answers import refusing
from agreement.reports.rounds import read_answers
from planning.options import MOST_CHOSEN, CopyOptions
from studies.errors import Refusal
from studies.items.selection import round_items, select_items
from studies.kinds import ShownItem
from studies.models import Job, Round

MOST_RIVALS = 7
"""With one item more, they fill the largest tuple."""


def name_copy(round: Round) -> tuple[str, str]:
    """A slug and a title, each with the next number that no round and no waiting copy has."""
    waiting = round.study.jobs.filter(task="copy_round", state__in=[Job.State.QUEUED, Job.State.RUNNING])
    named = [
        *round.study.rounds.values_list("document", flat=True),
        *waiting.values_list("arguments", flat=True),
    ]
    slugs, titles = ({one[key] for one in named} for key in ("slug", "title"))
    slug, title = re.sub(r"-\d+$", "", round.slug)[:45], re.sub(r" \(\d+\)$", "", round.spec.title)[:990]
    number = next(n for n in count(2) if f"{slug}-{n}" not in slugs and f"{title} ({n})" not in titles)
    return f"{slug}-{number}", title and f"{title} ({number})"


def document_of_copy(round: Round, options: CopyOptions) -> dict[str, Any]:
    origin = {
        "round": round.slug,
        "items": options.items,
        "seed": options.seed if options.items == "sample" else None,
    }
    copy = round.document | {"slug": options.slug, "title": options.title, "then": None, "copy_of": origin}
    if options.instructions is not None:
        copy["instructions"] = options.instructions
    if options.items == "study":
        copy |= {"items": {}, "sample": None}
    elif keys := _chosen(round, options):
        copy |= {"items": {"id": keys}, "sample": None}
    if options.items != "all":
        # A design of one's own, and a budget, were made for other items.
        copy |= {
            "settings": {k: v for k, v in copy["settings"].items() if k not in ("tuples", "budget")},
            "adaptive": copy["adaptive"] and copy["adaptive"] | {"budget": None},
            "closing": None,
        }
    if options.items in ("sample", "disputed"):
        copy["items"]["id"] += _rivals(round, copy, Random(options.seed))
    return copy


def copies_of(round: Round) -> list[Round]:
    return [
        one
        for one in round.study.rounds.all()
        if (one.document.get("copy_of") or {}).get("round") == round.slug
    ]


def _chosen(round: Round, options: CopyOptions) -> list[str]:
    """The copy's items. None are named where the round's own filter gives them."""
    if options.items == "disputed":
        return _disputed(round, options.size)
    if options.items == "all" and not _outgrown(round):
        return []
    keys = [item["id"] for item in items_of(round)]
    if not keys:
        raise Refusal("This round has no items to choose from. Upload some first.")
    if options.items == "sample":
        return [
            keys[at]
            for at in sorted(Random(options.seed).sample(range(len(keys)), min(options.size, len(keys))))
        ]
    if not round.spec.sample and len(keys) == len(select_items(round)):
        return []
    if len(keys) > MOST_CHOSEN:
        raise Refusal(f"A copy can name up to {MOST_CHOSEN:,} items. Take a sample, or all of the study's.")
    return keys


def _outgrown(round: Round) -> bool:
    """Whether its filter could pass items that are not among those which it asked about."""
    if round.spec.sample:
        return bool(round.opened)
    own = round.kind.own_items(round.spec.settings)
    return not own and (round.imported or (bool(round.opened) and round.items_seen < round.study.item_count))


def items_of(round: Round) -> list[ShownItem]:
    return round_items(round) if round.opened else select_items(round)


def _rivals(round: Round, copy: dict[str, Any], rng: Random) -> list[str]:
    """Further items at random, wherever the copy's own are too few to be compared with each other."""
    kind, chosen, rivals = round.kind, set(copy["items"]["id"]), list[str]()
    if not kind.shape.traits.compares_items:
        return rivals
    settings, items = (
        kind.Settings.model_validate(copy["settings"]),
        {one["id"]: one for one in items_of(round)},
    )

    def too_few(keys: list[str]) -> bool:
        try:
            kind.check(settings, [items[key] for key in keys])
        except Refusal:
            return True
        return False

    for ids in kind.compared(settings, list(items.values())).values():
        own, spare = [key for key in ids if key in chosen], [key for key in ids if key not in chosen]
        for key in rng.sample(spare, min(len(spare), MOST_RIVALS)):
            if not own or not too_few(own):
                break
            own.append(key)
            rivals.append(key)
    return rivals


def _disputed(round: Round, most: int) -> list[str]:
    with refusing():
        rows = read_answers(round).disputed(most)
    if not rows:
        raise Refusal("No item of this round has answers that disagree.")
    return [row["item"] for row in rows]
