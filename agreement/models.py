import json
import zlib
from collections.abc import Collection, Iterator
from typing import Self

from django.db import models

from agreement.stats.results import ReportData
from studies.errors import Missing
from studies.models import Job, Round, Study

CONTENT = "content"
"""The parts that hold the result as JSON text, which keeps its order and is sent as it is."""
PIECE = 1_000_000


class Replaced(Missing):
    """The report went between two queries."""


class Report(models.Model):
    """A round's latest report, or that on one codebook version. Earlier ones are not kept, except in releases."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="reports", db_index=False)
    codebook_version = models.PositiveIntegerField(
        default=0, db_default=0, help_text="The only one whose answers it covers, or 0 for all."
    )
    summary = models.JSONField(help_text="The verdict, its figure and the counts.")
    outline = models.JSONField(
        help_text="What the page shows: the first rows of each table, and the charts' data."
    )
    options = models.JSONField(help_text="The researcher's choices, the seed among them.")
    exclusions = models.JSONField(help_text="The participants left out, with the reasons.")
    answers_stamp = models.TextField(help_text="Taken before the answers were read.")
    seconds = models.FloatField(help_text="How long it took to compute.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "codebook_version"], name="one_report_per_version")
        ]

    def __str__(self) -> str:
        return f"Report on {self.round}"

    @property
    def content(self) -> str:
        return b"".join(self.read(CONTENT)).decode()

    @property
    def result(self) -> ReportData:
        """Parsed anew each time, since it can be large."""
        return json.loads(self.content)

    def read(self, name: str, numbers: Collection[int] | None = None) -> Iterator[bytes]:
        """These parts in order. They are fetched at once, so that a newer report cannot cut a download short."""
        wanted = self.parts.filter(name=name).order_by("number")
        wanted = wanted if numbers is None else wanted.filter(number__in=numbers)
        if not (packed := list(wanted.values_list("packed", flat=True))):
            raise Replaced("The report has just been replaced. Ask for it again.")
        return map(zlib.decompress, packed)

    def add(self, parts: list["ReportPart"]) -> None:
        for part in parts:
            part.report = self
        ReportPart.objects.bulk_create(parts, 200)


class ReportPart(models.Model):
    """A piece of a report's result or of one of its tables. A page reads only the few that it needs."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="parts", db_index=False)
    name = models.TextField()
    number = models.PositiveIntegerField()
    packed = models.BinaryField(help_text="Compressed with zlib.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "name", "number"], name="report_parts")]

    def __str__(self) -> str:
        return f"{self.name} {self.number}"

    @classmethod
    def of(cls, name: str, number: int, content: bytes) -> Self:
        return cls(name=name, number=number, packed=zlib.compress(content, 1))

    @classmethod
    def of_text(cls, name: str, text: str) -> list[Self]:
        starts = range(0, len(text), PIECE)
        return [cls.of(name, number, text[at : at + PIECE].encode()) for number, at in enumerate(starts)]


class Waves(models.Model):
    """How far the planning of an adaptive round has come."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="waves")
    count = models.PositiveIntegerField(default=0, help_text="Plans that changed the unclaimed work.")
    changes = models.PositiveBigIntegerField(
        null=True,
        help_text="The sum of the enrolments' changes before the last plan, if that was carried out.",
    )
    version = models.PositiveIntegerField(default=0, help_text="The round's version at the last plan.")
    settled = models.PositiveIntegerField(null=True, help_text="Items that needed no more judgments then.")
    seconds = models.FloatField(default=0, help_text="The processor time that the last plan took.")
    planned = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Waves of {self.round}"


class Labeller(models.Model):
    """A model that labels a study's items on one question. It is no participant, and no person in any figure."""

    class Source(models.TextChoices):
        UPLOADED = "uploaded"
        BUNDLED = "bundled"
        TRAINED = "trained"
        CONNECTED = "connected"

    study = models.ForeignKey(Study, models.CASCADE, related_name="labellers", db_index=False)
    round = models.CharField(
        max_length=50,
        help_text="The slug of the round whose question it answers. Its labels outlive a draft.",
    )
    question = models.CharField(max_length=200)
    name = models.CharField(max_length=200)
    source = models.CharField(max_length=10, choices=Source)
    origin = models.TextField(blank=True, help_text="What wrote its labels, such as `trained:3`.")
    about = models.JSONField(default=dict, help_text="What its source wants on record, such as a prompt.")
    count = models.PositiveIntegerField(default=0, help_text="The items that have a label.")
    version = models.PositiveIntegerField(default=0, help_text="Grows with each change to its labels.")
    finished = models.DateTimeField(null=True, help_text="Null while its labels are being written.")
    job = models.ForeignKey(Job, models.SET_NULL, related_name="+", null=True, help_text="Its latest job.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "round", "question", "name"], name="labeller_names_are_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def summary(self) -> dict[str, int | str]:
        return {"id": self.pk, "name": self.name, "question": self.question, "count": self.count}

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.pending


class LabelBlock(models.Model):
    """A labeller's labels for `SIZE` items in a row, so that a million take a thousand rows.

    The lists go by position, from `number` × `SIZE`, and may end early. Null stands for no label.
    """

    SIZE = 1000

    labeller = models.ForeignKey(Labeller, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveIntegerField()
    values = models.JSONField(default=list)
    confidences = models.JSONField(default=list)
    learned = models.JSONField(
        default=list,
        help_text="For each item that it learned from: its place in the block, and the value and confidence "
        "from a fold that left it out, or nulls.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["labeller", "number"], name="label_blocks")]

    def __str__(self) -> str:
        return f"Block {self.number}"
