"""The parts of a round's document that protect the data from careless work, and the people from the data."""

from pydantic import Field

from studies.documents.section import Section, editable


class Quality(Section):
    """Limits beyond which a participant is excluded. A limit that is left out excludes nobody."""

    max_checks_wrong: float | None = editable(
        None, "The share of hidden checks that may be wrong, such as 0.3.", ge=0, lt=1
    )
    max_attention_failed: int | None = editable(
        None, "How many attention checks may be failed, such as 1.", ge=0, le=1000
    )
    max_inconsistent: float | None = editable(
        None, "The share of repeats that may differ from the first answer, such as 0.3.", ge=0, lt=1
    )
    max_too_fast: float | None = editable(
        None, "The share of answers that may be too fast, such as 0.5.", ge=0, lt=1
    )
    max_straight_lining: float | None = editable(
        None, "In best–worst, the share of picks that may fall on one screen position.", ge=0.7, lt=1
    )
    fast_seconds: float = editable(1.0, "An answer given in less time counts as too fast.", gt=0, le=3600)
    min_evidence: int = editable(
        10,
        "How many checks, or repeats, a person must have answered before their share counts.",
        ge=2,
        le=1000,
    )


class Care(Section):
    """How the annotator's screen looks after people."""

    start_blurred: bool = editable(False, "Each text is blurred until the person asks to see it.")
    shared_computer: bool = Field(
        False, description="People take turns at one browser, which starts afresh for each."
    )
