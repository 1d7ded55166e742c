"""Columns of annotators' own remarks. Kept with the items, they would be published and outlast a withdrawal."""

from collections import Counter
from collections.abc import Iterable

from studies.judgments.guesses.coders import A_PERSON, pieces
from studies.judgments.result import Judgments
from studies.tables import listing

NOTE_WORDS = {
    *("comment", "comments", "note", "notes", "remark", "remarks", "memo", "memos"),
    *("rationale", "justification", "explanation", "begründung", "notiz", "notizen"),
    *("kommentar", "kommentare", "anmerkung", "anmerkungen", "bemerkung", "bemerkungen"),
}
FILLERS = {"my", "s", "of", "by", "from", "von", "optional", "free", "text"}
SENTENCE = 4
"""The fewest words that are taken for one."""


def is_note(column: str, people: Iterable[str] = ()) -> bool:
    """`Notes`, `coder 2 comment` and `Ann's remarks` are. `comment id`, `comment text` and `parent comment` are not."""
    words = set(pieces(column))
    if not words & NOTE_WORDS or words == {"comment", "text"}:
        return False
    others = {word for word in words - NOTE_WORDS - FILLERS if not (word.isdigit() or A_PERSON.search(word))}
    return not others or others <= {word for person in set(people) for word in pieces(person)}


def are_own_words(cells: Iterable[str]) -> bool:
    """Whether most answers are sentences that nobody else gave."""
    given = Counter(filter(None, cells))
    return 2 * sum(n == 1 and len(cell.split()) >= SENTENCE for cell, n in given.items()) > given.total()


def note_left_out(columns: list[str], result: Judgments) -> None:
    if columns:
        result.warnings.append(
            f"Columns that look like annotators' own notes were left out: {listing(columns)}. To keep one that "
            "describes the items, give it the role of a detail or of the text."
        )
