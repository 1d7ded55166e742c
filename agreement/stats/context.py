"""What a report is told beside the answers. It needs no NumPy, so that a web process can load it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from agreement.stats.errors import DataError


@dataclass(frozen=True)
class Context:
    """What is known beside the answers.

    `items` lists all of a round's items, so that unanswered ones get a row too. `topics` and `targets` go by
    item, `groups` by annotator, and `grouped_by` names that attribute or condition. `own_items` says that
    the groups are arms of an experiment which were given different items on purpose. `progress` is called
    with the share that is done and the step that begins.
    """

    items: Sequence[str] = ()
    topics: Mapping[str, str] = field(default_factory=dict)
    targets: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)
    grouped_by: str | None = None
    correction: str = "holm"
    seed: int = 0
    progress: Callable[[float, str], object] | None = None
    own_items: bool = False

    def __post_init__(self) -> None:
        if self.correction not in ("holm", "bonferroni"):
            raise DataError(f"{self.correction!r} is no correction. Use holm or bonferroni.")
        if self.seed < 0:
            raise DataError(f"The seed must not be negative, and is {self.seed}.")

    def tell(self, done: float, step: str) -> None:
        if self.progress:
            self.progress(done, step)
