"""A round and the work that it offers."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any

from django.db import models

from studies.codes import new_code, new_seed
from studies.kinds import Kind, Variable, kinds
from studies.kinds.labels import LabelList, label_lists
from studies.models.study import Study
from studies.schema.study import RoundDocument


class Round(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    UNDER_WAY = (State.OPEN, State.PAUSED)

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    slug = models.CharField(max_length=50)
    position = models.PositiveIntegerField()
    document = models.JSONField(help_text="This round's part of the study document, defaults included.")
    version = models.PositiveIntegerField(
        default=1, help_text="Counts edits, so that copies can tell their age."
    )
    instructions_version = models.PositiveIntegerField(default=0)
    codebook_version = models.PositiveIntegerField(
        default=1, db_default=1, help_text="Counts the changes to its labels and questions since it opened."
    )
    unoffered = models.JSONField(
        null=True,
        help_text="By question and label, the codebook versions that did not offer it. "
        "The empty label stands for the whole question.",
    )
    recoding = models.BooleanField(
        default=False, db_default=False, help_text="Answers have been sent back for recoding."
    )
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    join_code = models.CharField(max_length=32, unique=True, default=new_code)
    seed = models.PositiveIntegerField(default=new_seed)
    building = models.BooleanField(default=False, help_text="A job is still writing units.")
    imported = models.BooleanField(default=False, help_text="Its units and answers came from a file.")
    shuffled = models.BooleanField(
        default=False, db_default=False, help_text="It opened with its places in the mixed order."
    )
    unit_count = models.PositiveIntegerField(default=0)
    units_removed = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Of those units, the ones that went with their items."
    )
    pools = models.JSONField(default=dict, help_text="By pool, its units' first position, end and number.")
    items_seen = models.PositiveIntegerField(default=0, help_text="The study's item count at the last build.")
    opened = models.DateTimeField(null=True)
    closed = models.DateTimeField(null=True)
    closed_by = models.JSONField(
        null=True, help_text="The rule by which it closed itself, and what was reached."
    )

    as_given = 0
    """In a copy that stands for one codebook version: its number. See `studies.codebook.versions`."""

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["study", "slug"], name="round_slugs_are_unique")]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def spec(self) -> RoundDocument:
        return RoundDocument.model_validate(self.document)

    @property
    def kind(self) -> Kind[Any]:
        return kinds()[self.document["kind"]]

    @property
    def variables(self) -> list[Variable]:
        asked, unoffered = self.kind.variables(self.spec.settings), self.unoffered or {}
        return [one.without_versions(unoffered[one.key]) if one.key in unoffered else one for one in asked]

    @property
    def collects_text(self) -> bool:
        """Whether people only write, so that nothing is scored."""
        return self.kind.variables(self.spec.settings)[0].shape.traits.is_free_text

    @property
    def label_lists(self) -> dict[str, LabelList]:
        return label_lists(self.kind, self.spec.settings)

    @cached_property
    def with_retired(self) -> list[LabelList]:
        """Those of its lists that have retired labels."""
        return [labels for labels in self.label_lists.values() if labels.retired]

    @property
    def title(self) -> str:
        return self.document["title"] or self.slug

    @property
    def lacks_items(self) -> bool:
        """Whether it has nothing to ask about until the study has items."""
        return not self.study.item_total and not self.kind.own_items(self.spec.settings)

    @property
    def work_units(self) -> models.QuerySet["Unit"]:
        """Its units without the checks, and without those whose items were removed."""
        return self.units.filter(position__gte=0).exclude(items=[])

    @property
    def discussed_units(self) -> models.QuerySet["Unit"]:
        """Those that were opened for discussion, without those whose items were removed."""
        return self.units.filter(discussed__isnull=False, dropped__isnull=True)

    @property
    def discussed_items(self) -> dict[str, list[int]]:
        """By item, the ids of those units. The items that were opened last come first."""
        items: dict[str, list[int]] = {}
        for pk, keys in self.discussed_units.order_by("-discussed", "position").values_list("pk", "items"):
            items.setdefault(keys[0], []).append(pk)
        return items

    @property
    def can_be_discussed(self) -> bool:
        """People's own views are shown to nobody else, and a file's annotators are not there to meet."""
        traits = self.kind.shape.traits
        return not (self.imported or traits.is_own_view or traits.is_free_text)

    @property
    def extendable(self) -> bool:
        """Whether its design lets items join after it has opened."""
        return self.kind.extendable and self.spec.lists == 1 and not self.spec.adaptive

    @property
    def has_entrance(self) -> bool:
        """Whether people must pass steps before they are dealt a place and see the instructions."""
        plan = self.study.spec
        return bool(
            plan.warning or plan.consent or plan.questionnaire or plan.screening or self.spec.exercises
        )

    @property
    def under_way(self) -> bool:
        return self.state in Round.UNDER_WAY

    def later_rounds(self) -> Iterator["Round"]:
        """Those that `then` leads through, in their order."""
        round = self
        while round.spec.then and (later := self.study.rounds.filter(slug=round.spec.then).first()):
            yield (round := later)

    def opens_with(self) -> list["Round"]:
        """The drafts that this draft leads on to, which open when it does."""
        later = self.later_rounds() if self.state == Round.State.DRAFT else ()
        return list(takewhile(lambda one: one.state == Round.State.DRAFT, later))


class Instructions(models.Model):
    """One wording of a round's instructions. Each answer records the version that was current."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="instruction_versions")
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["round", "version"], name="instructions_are_numbered")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class Codebook(models.Model):
    """One version of a round's labels and questions. A round whose codebook has never changed has no rows."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="codebooks", db_index=False)
    version = models.PositiveIntegerField()
    settings = models.JSONField(help_text="The round's settings, as last worded under this version.")
    changes = models.JSONField(default=list, help_text="What sets it apart from the version before.")
    created = models.DateTimeField()

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["round", "version"], name="codebooks_are_numbered")]

    def __str__(self) -> str:
        return f"Codebook version {self.version}"


class Unit(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="units", db_index=False)
    position = models.IntegerField(help_text="Checks count down from −1, in the order of the document.")
    items = models.JSONField(help_text="Item keys. None are left in a unit that went with its items.")
    dropped = models.JSONField(null=True, help_text="The keys of the removed items that it once had.")
    thread = models.JSONField(default=list, help_text="The keys of the items above it, oldest first.")
    own_items = models.JSONField(
        null=True, help_text="Its items as shown, if they are not among the study's."
    )
    expected = models.JSONField(
        null=True, help_text="For a check: the values allowed for each key of the answer."
    )

    predicted = models.TextField(  # noqa: DJ001
        null=True, help_text="The label expected by the classifier that brought it forward, if one did."
    )
    discussed = models.DateTimeField(
        null=True, help_text="When it was opened for discussion. No answer since then is blind."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "position"], name="units_are_ordered")]
        indexes = [
            models.Index(fields=["round"], condition=models.Q(dropped__isnull=False), name="cut_units"),
            models.Index(
                fields=["round", "discussed"],
                condition=models.Q(discussed__isnull=False),
                name="discussed_units",
            ),
        ]

    def __str__(self) -> str:
        return ", ".join(self.items)


class Quota(models.Model):
    """The places that one unit has for one pool of participants.

    `taken` counts live leases and counted answers. The round and position are copied from the unit so that
    one partial index finds the next free place. The mixed order shuffles the positions, and active learning
    trades them among untouched units.
    """

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="quotas", db_index=False)
    pool = models.TextField(blank=True)
    round = models.ForeignKey(Round, models.CASCADE, related_name="quotas")
    position = models.PositiveIntegerField()
    places = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)
    reserve = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Further places, for people who find no free one in the round."
    )
    waived = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Former places, which a researcher has chosen to do without."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "pool"], name="one_quota_per_unit_and_pool"),
            models.CheckConstraint(condition=models.Q(taken__lte=models.F("places")), name="quota_is_kept"),
        ]
        indexes = [
            models.Index(
                fields=["round", "pool", "position"],
                condition=models.Q(taken__lt=models.F("places")),
                name="free_places",
            ),
            models.Index(
                fields=["round", "pool", "position"], condition=models.Q(reserve__gt=0), name="reserves"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.taken} of {self.places}"
