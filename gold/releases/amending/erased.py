"""What a release may no longer hold."""

from dataclasses import dataclass, field

from gold.releases.amending.browsers import Remainder
from gold.releases.tables import Cells
from studies.models import Study
from studies.pseudonyms import public_name


@dataclass
class Erased:
    study: Study
    pseudonyms: set[str]
    """Of everyone who has withdrawn from the study."""
    someone_left: bool
    """Whether the release's record still lists one of them, or its files hold what a browser has withdrawn."""
    items: set[str]
    """The ids of removed items."""
    partly: dict[str, Remainder] = field(default_factory=dict)
    """By pseudonym, what stays of those who have lost one browser's answers."""
    _public: dict[str, str] = field(default_factory=dict)

    def public(self, name: str) -> str:
        """A release's files may call someone by their real name."""
        if name not in self._public:
            self._public[name] = public_name(self.study, name)
        return self._public[name]

    def has_withdrawn(self, name: str) -> bool:
        return self.public(name) in self.pseudonyms

    def takes(self, slug: str, judgment: Cells) -> bool:
        rest = self.partly.get(name := judgment["annotator"])
        return self.has_withdrawn(name) or bool(rest and not rest.has(slug, judgment))
