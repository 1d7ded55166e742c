"""Ids, labels and times as people type them. Each distinct value is looked at once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime

from studies.errors import Refusal
from studies.judgments.result import Judgments
from studies.tables import Table, grouped, listing, shorten

VOTES = {
    **dict.fromkeys(["agree", "agreed", "yes", "y", "true", "1"], "agree"),
    **dict.fromkeys(["disagree", "disagreed", "no", "n", "false", "-1"], "disagree"),
    **dict.fromkeys(["pass", "passed", "skip", "skipped", "unsure", "abstain"], "pass"),
    "": "",
}
NEVER_A_LABEL = {"nan", "#n/a", "#nv", "#null!", "<na>", "#div/0!", "#ref!", "#value!"}
NEVER_A_NUMBER = {"na", "null", "none", ".", "sysmis", "missing"}
OFTEN_MISSING = {"n/a", "n.a.", "k.a.", "-", "--", "–", "—", "?", "??", "???", "tbd", "todo"}
LOOKS_MISSING = NEVER_A_LABEL | (NEVER_A_NUMBER - {"none"}) | OFTEN_MISSING
NUMBER = re.compile(r"[+\-−]?(\d{1,30}([.,]\d{1,30})?|\.\d{1,30})")
SCIENTIFIC = re.compile(r"-?\d(\.\d{1,20})?e[+-]0\d")
# Seconds would put this in the year 5138.
FIRST_MILLISECOND_TIME = 1e11


def label_key(label: str) -> str:
    """Equal for two spellings of one label. A data frame writes 1 as 1.0 in a column with gaps."""
    key = unicodedata.normalize("NFKC", " ".join(label.split())).casefold()
    if SCIENTIFIC.fullmatch(key):
        key = f"{Decimal(key):f}"
    elif key[1:].endswith(".") and key.count(".") == 1:
        key = key[:-1]
    if NUMBER.fullmatch(key):
        key = re.sub(r"^(-?)\.", r"\g<1>0.", key.lstrip("+").replace("−", "-"))
        return key.rstrip("0").rstrip(".") if "." in key else key
    return key


def number_in(key: str) -> float | None:
    """The number that a label's key spells, with either decimal mark."""
    return float(key.replace(",", ".")) if NUMBER.fullmatch(key) else None


def trimmed(cells: list[str]) -> list[str]:
    return list(map(str.strip, cells))


def require_filled(table: Table, cells: list[str], what: str) -> None:
    if not all(cells):
        raise Refusal(f"{table.where(cells.index(''))}: the {what} is missing.")


def note_similar_names(annotators: list[str], result: Judgments) -> None:
    seen: dict[str, str] = {}
    for name in dict.fromkeys(annotators):
        spelling = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if (other := seen.setdefault(spelling, name)) != name:
            result.warnings.append(
                f"{listing([other, name])} differ only in how they are typed, and count as two annotators."
            )
            return


def unify_labels(cells: list[str], result: Judgments) -> list[str]:
    """Each label in its most frequent spelling."""
    by_frequency = [label for label, _ in Counter(cells).most_common()]
    spellings = grouped(map(label_key, by_frequency), by_frequency)
    mixed = [labels for key, labels in spellings.items() if key and len(labels) > 1]
    if mixed:
        examples = "; ".join(map(listing, mixed[:5]))
        result.warnings.append(f"Spellings of the same label were treated as one: {examples}.")
    usual = {label: labels[0].strip() for labels in spellings.values() for label in labels}
    return cells if all(map(str.__eq__, usual, usual.values())) else list(map(usual.__getitem__, cells))


def are_votes(cells: list[str]) -> bool:
    """Whether the labels say by themselves that they are agreement."""
    keys = set(map(label_key, set(cells)))
    return keys <= {"agree", "disagree", "pass", ""} and bool(keys & {"agree", "disagree"})


def as_votes(table: Table, cells: list[str], result: Judgments) -> list[str]:
    keys = {cell: label_key(cell) for cell in dict.fromkeys(cells)}
    others = set(keys.values()) - {"0", ""}
    meanings = dict(VOTES)
    if "-1" in others and others <= {"1", "-1"}:
        meanings["0"] = "pass"
    elif others == {"1"} and "0" in keys.values():
        meanings["0"] = "disagree"
        result.warnings.append("With no -1 in the file, 1 was read as agree and 0 as disagree.")
    # An unknown word explains more than the 0 that it makes ambiguous.
    for cell, key in sorted(keys.items(), key=lambda pair: pair[1] == "0"):
        if key not in meanings:
            problem = "could mean disagree or pass" if key == "0" else "is not agree, disagree or pass"
            raise Refusal(
                f"{table.where(cells.index(cell))}: '{shorten(cell)}' {problem}. Write agree, disagree and "
                "pass (or yes and no, true and false, or 1, -1 and 0), and leave the cell empty for no "
                "answer. Other scales can be read as labels."
            )
    votes = {cell: meanings[key] for cell, key in keys.items()}
    return list(map(votes.__getitem__, cells))


def as_times(table: Table, cells: list[str], used: Sequence[int], result: Judgments) -> list[float]:
    """Seconds since 1970, or no times at all if one of the rows in use has none that is clear."""
    if not cells:
        return []
    seconds = dict.fromkeys(cells, 0.0)
    for cell in dict.fromkeys(map(cells.__getitem__, used)):
        try:
            seconds[cell] = _seconds(cell.strip())
        except (ValueError, OverflowError):
            result.warnings.append(
                f"Times were left out, because '{shorten(cell)}' ({table.where(cells.index(cell))}) is "
                "neither a date such as 2024-05-31 14:30 nor a Unix time."
            )
            return []
    return list(map(seconds.__getitem__, cells))


def _seconds(cell: str) -> float:
    if re.fullmatch(r"\d{9,13}(\.\d+)?", cell):
        return float(cell) / (1000 if float(cell) >= FIRST_MILLISECOND_TIME else 1)
    if mturk := re.fullmatch(r"(\w{3}) (\w{3}) (\d\d) ([\d:]{8}) ([A-Z]{3}) (\d{4})", cell):
        moment = parsedate_to_datetime(mturk.expand(r"\1, \3 \2 \6 \4 \5"))
    else:
        # With dots the day comes first everywhere. With slashes only a leading year settles the order.
        cell = re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", cell) if cell[2:3] == "." else cell
        moment = datetime.fromisoformat(cell.replace("/", "-"))
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
