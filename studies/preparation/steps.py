"""Running the steps over a file of items, with an account of what each one did."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import quantiles

from pydantic import BaseModel, Field

from studies.errors import Refusal
from studies.items.files import MAX_TEXT_LENGTH, ItemFile
from studies.preparation import texts
from studies.preparation.near_duplicates import group_near_duplicates
from studies.preparation.plan import Keywords, Length, NearDuplicates, Preparation, Sample
from studies.preparation.sampling import draw_sample
from studies.tables import shorten
from studies.tables.spilling import held_like

GROUP_COLUMN = "duplicate_group"
EXAMPLES = 3
SHOWN_LENGTH = 400


class ChangedText(BaseModel):
    id: str
    before: str
    after: str | None = Field(description="Null if the item was dropped.")


class Effect(BaseModel):
    """What one step did to the items that the steps before it had left."""

    step: str
    changed: int = 0
    dropped: int = 0
    left: int = 0
    note: str = ""
    examples: list[ChangedText] = []


def prepare_items(file: ItemFile, plan: Preparation) -> list[Effect]:
    """Change the items in place. A text that changes is also kept as it was, in the field `original`."""
    if not plan:
        return []
    file.fields["original"] = file.fields["text"]
    effects = []
    for effect in _steps(file, plan):
        effect.left = len(file.ids)
        effects.append(effect)
        if not file.ids:
            raise Refusal(f"No item is left after the step “{effect.step.replace('_', ' ')}”. Loosen it.")
    pairs = zip(file.fields["original"], file.fields["text"], strict=True)
    file.fields["original"] = held_like(
        file.fields["text"], (before if before != after else "" for before, after in pairs)
    )
    return effects


def _steps(file: ItemFile, plan: Preparation) -> Iterator[Effect]:
    if plan.keywords:
        yield _filter(file, plan.keywords)
    if plan.strip_hashtags:
        yield _rewrite(file, "strip_hashtags", texts.hashtag_stripper(plan.strip_hashtags))
    if plan.replace_links:
        yield _rewrite(file, "replace_links", texts.replace_links)
    if plan.replace_users:
        yield _rewrite(file, "replace_users", texts.replace_users)
    if plan.spell_emoji:
        yield _rewrite(file, "spell_emoji", texts.emoji_speller(plan.spell_emoji))
    if plan.length:
        yield _limit_length(file, plan.length)
    if plan.near_duplicates:
        yield _group(file, plan.near_duplicates)
    if plan.sample:
        yield _sample(file, plan.sample)


def _example(file: ItemFile, row: int, after: str | None = None) -> ChangedText:
    before = shorten(file.fields["text"][row], SHOWN_LENGTH)
    return ChangedText(id=file.ids[row], before=before, after=after and shorten(after, SHOWN_LENGTH))


def _keep(file: ItemFile, step: str, kept: list[bool], note: str = "") -> Effect:
    dropped = [row for row, stays in enumerate(kept) if not stays]
    examples = [_example(file, row) for row in dropped[:EXAMPLES]]
    file.keep(kept)
    return Effect(step=step, dropped=len(dropped), note=note, examples=examples)


def _filter(file: ItemFile, keywords: Keywords) -> Effect:
    wanted, unwanted = (texts.keyword_test(words) for words in (keywords.keep, keywords.drop))
    kept = [wanted(text) and not (keywords.drop and unwanted(text)) for text in file.fields["text"]]
    return _keep(file, "keywords", kept)


def _rewrite(file: ItemFile, step: str, change: Callable[[str], str]) -> Effect:
    new = held_like(file.fields["text"], map(change, file.fields["text"]))
    changed = [row for row, text in enumerate(file.fields["text"]) if text != new[row] and new[row]]
    examples = [_example(file, row, new[row]) for row in changed[:EXAMPLES]]
    if long := [row for row in changed if len(new[row]) > MAX_TEXT_LENGTH]:
        raise Refusal(f"The text of “{file.ids[long[0]]}” would grow beyond {MAX_TEXT_LENGTH:,} characters.")
    kept = _or_pictured(file, map(bool, new))
    emptied = [_example(file, row) for row, stays in enumerate(kept) if not stays]
    file.fields["text"] = new
    file.keep(kept)
    note = "Texts with nothing left are dropped." if emptied else ""
    return Effect(
        step=step, changed=len(changed), dropped=len(emptied), note=note, examples=examples + emptied[:1]
    )


def _or_pictured(file: ItemFile, kept: Iterable[bool]) -> list[bool]:
    images = file.fields.get("image") or [""] * len(file.ids)
    return [stays or bool(image) for stays, image in zip(kept, images, strict=True)]


def _limit_length(file: ItemFile, length: Length) -> Effect:
    lengths = list(map(len, file.fields["text"]))
    low, high = length.min or 1, length.max or MAX_TEXT_LENGTH
    written = list(filter(None, lengths))
    if length.outliers and len(written) > 3:
        first, _, third = quantiles(map(math.log, written), n=4, method="inclusive")
        # If most texts are of one length, the fences would make an outlier of every other.
        if reach := 1.5 * (third - first):
            low = max(low, math.ceil(math.exp(first - reach) - 1e-9))
            high = min(high, math.floor(math.exp(third + reach) + 1e-9))
    bounds = f"{low:,} to {high:,}" if high < MAX_TEXT_LENGTH else f"at least {low:,}"
    return _keep(
        file,
        "length",
        [low <= each <= high or not (each or length.min) for each in lengths],
        f"Kept: {bounds} characters.",
    )


def _group(file: ItemFile, settings: NearDuplicates) -> Effect:
    groups = group_near_duplicates(list(file.fields["text"]), settings.similarity)
    # The same words with another image are another item.
    alike = list(zip(groups, file.fields.get("image") or [""] * len(groups), strict=True))
    sizes, firsts = Counter(alike), dict[tuple[int, str], int]()
    leaders = [firsts.setdefault(group, row) for row, group in enumerate(alike)]
    followers = [row for row, leader in enumerate(leaders) if row != leader]
    note = f"Groups of near-duplicates: {sum(size > 1 for size in sizes.values()):,}."
    if settings.keep == "first":
        return _keep(file, "near_duplicates", [row == leader for row, leader in enumerate(leaders)], note)
    if GROUP_COLUMN in file.further:
        raise Refusal(f"The file has a column “{GROUP_COLUMN}” already. Rename it to group near-duplicates.")
    file.further[GROUP_COLUMN] = [file.ids[leader] for leader in leaders]
    return Effect(
        step="near_duplicates",
        changed=len(followers),
        note=f"{note} The column {GROUP_COLUMN} names the first item of each.",
        examples=[_example(file, row, file.fields["text"][leaders[row]]) for row in followers[:EXAMPLES]],
    )


def _sample(file: ItemFile, sample: Sample) -> Effect:
    columns = [list(map(str.strip, file.cells(name))) for name in sample.by]
    strata = list(zip(*columns, strict=True)) if columns else [()] * len(file.ids)
    chosen = set(draw_sample(strata, sample))
    sizes, drawn = Counter(strata), Counter(strata[row] for row in chosen)
    shares = [
        f"{shorten(' / '.join(filter(None, stratum))) or '(empty)'}: {drawn[stratum]:,} of {size:,}"
        for stratum, size in sizes.most_common(10)
        if stratum
    ]
    note = "; ".join(shares) + (f"; and {len(sizes) - 10:,} more strata" if len(sizes) > 10 else "")
    if sample.size > len(strata):
        note = f"There are only {len(strata):,} items to draw from."
    file.keep([row in chosen for row in range(len(strata))])
    return Effect(step="sample", dropped=len(strata) - len(chosen), note=note)
