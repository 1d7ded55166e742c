"""What moves with a study, and what stays behind and why.

Numbers, truth values, times and references between these tables move by themselves. A text or a JSON field can
hold a secret, a name or an id, so it moves only if it is listed. A test fails on whatever is left undecided.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

from django.db import models
from django.db.models import F, Q
from pydantic import Field
from typing_extensions import TypedDict

import classifiers.models as classifiers
import crowd.models as crowd
import gold.models as gold
import studies.models as core
import surveys.models as surveys
from agreement.models import LabelBlock, Labeller, Report, ReportPart, Waves
from studies.kinds import ShownItem
from studies.samples.strata import Stratum

Column: TypeAlias = "models.Field[Any, Any]"
Object = dict[str, Any]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Indexed = Annotated[str, Field(max_length=650)]
"""PostgreSQL indexes nothing much longer."""
Predicted = str | float | list[str] | None
Confidence = Annotated[float, Field(ge=0, le=1)] | None
InBlock = Field(max_length=LabelBlock.SIZE)
ImageCode = Annotated[str, Field(pattern="^[a-z0-9]{1,32}$")]

PLAIN = (models.BooleanField, models.IntegerField, models.FloatField, models.DateTimeField)
CREDENTIAL = "It lets someone in. The copy gets a new one."
JOB = "Jobs stay behind."
DERIVED = "It is worked out anew."


class Given(TypedDict):
    upload: int
    fields: list[Literal["text", "original", "text2", "target", "topic", "parent", "image"]]
    columns: list[str]


class StoredImage(TypedDict):
    code: ImageCode
    width: Annotated[Count, Field(ge=1)]
    height: Annotated[Count, Field(ge=1)]


class StoredDraw(TypedDict):
    time: str
    counts: list[Count]


class StoredFile(TypedDict):
    name: str
    bytes: int
    sha256: str


class UploadedFile(TypedDict):
    name: str
    size: int
    sha256: str


@dataclass(eq=False)
class ExportedTable:
    name: str
    model: type[models.Model]
    to_study: str
    """The lookup that leads from a row to its study."""
    texts: str = ""
    """The fields of text or bytes that move."""
    shapes: Mapping[str, Any] = field(default_factory=dict)
    """The type in the file of each JSON field that moves, and of any field that needs a narrower one."""
    behind: Mapping[str, str] = field(default_factory=dict)
    """The fields that stay behind, with the reasons."""
    only: Q = field(default_factory=Q)
    on_request: bool = False

    @property
    def path(self) -> str:
        return f"tables/{self.name}.jsonl"

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {one.name: one for one in self.model._meta.concrete_fields if self._moves(one)}

    @cached_property
    def references(self) -> dict[str, "ExportedTable"]:
        related = {name: one.related_model for name, one in self.columns.items()}
        return {name: TABLE_OF[model] for name, model in related.items() if model in TABLE_OF}

    def rows_of(self, study: core.Study) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(self.only, **{self.to_study: study.pk}).order_by("pk")

    def _moves(self, one: Column) -> bool:
        if one.name in self.behind or one.related_model is core.Study:
            return False
        listed = one.name in self.shapes or one.name in self.texts.split()
        return listed or isinstance(one, PLAIN) or one.related_model in TABLE_OF


TABLES = (
    ExportedTable(
        "study",
        core.Study,
        "pk",
        shapes={
            "document": Object,
            "item_columns": list[str],
            "pseudonym_key": Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None,
        },
        behind={
            "slug": "The document has it.",
            **dict.fromkeys(("state", "staged_by", "inbox_of"), "Only a live study moves."),
            "title": "The document has it.",
            "ancestors": "The manifest has them.",
            "created": "With the slug, it tells the copy from the original in the journal of erasures.",
        },
    ),
    ExportedTable(
        "images",
        core.Image,
        "study",
        "name content",
        behind={"code": CREDENTIAL, "content_type": "It is read from the picture."},
    ),
    ExportedTable("item_images", core.ItemImage, "study", "content", {"code": ImageCode}),
    ExportedTable(
        "uploads",
        core.Upload,
        "study",
        shapes={"files": dict[str, UploadedFile], "choices": Object, "result": Object},
        behind={"code": "It names a folder.", "preview": "It quotes the uploaded file.", "job": JOB},
        only=Q(result__isnull=False),
    ),
    ExportedTable(
        "items",
        core.Item,
        "study",
        "text original text2 target topic parent image",
        {"key": Indexed, "columns": dict[str, str], "given": Given | None, "image_file": StoredImage | None},
        # An import under way writes beyond the count.
        only=Q(position__lt=F("study__item_count")),
    ),
    ExportedTable(
        "rounds",
        core.Round,
        "study",
        "state",
        {
            "document": Object,
            "pools": dict[str, tuple[Count, Count, Count]],
            "closed_by": Object | None,
            "unoffered": dict[str, dict[str, list[Count]]] | None,
        },
        {
            "slug": "The document has it.",
            "join_code": CREDENTIAL,
            "building": "A study is not exported while units are being built.",
        },
    ),
    ExportedTable("instructions", core.Instructions, "round__study", "text"),
    ExportedTable(
        "codebooks", core.Codebook, "round__study", shapes={"settings": Object, "changes": list[Object]}
    ),
    ExportedTable(
        "units",
        core.Unit,
        "round__study",
        "predicted",
        {
            "items": list[str],
            "dropped": list[str] | None,
            "thread": list[str],
            "own_items": list[ShownItem] | None,
            "expected": dict[str, list[Any]] | None,
        },
    ),
    ExportedTable("quotas", core.Quota, "round__study", shapes={"pool": Indexed}),
    ExportedTable(
        "samples",
        core.DrawnSample,
        "round__study",
        "members model",
        {"strata": Annotated[list[Stratum], Field(max_length=255)], "draws": list[StoredDraw]},
    ),
    ExportedTable("sampled_items", core.SampledItem, "round__study"),
    ExportedTable("waves", Waves, "round__study"),
    ExportedTable(
        "participants",
        core.Participant,
        "study",
        "pseudonym exclusion",
        {"attributes": dict[str, str]},
        {"digest": CREDENTIAL},
    ),
    ExportedTable(
        "withdrawals",
        core.Withdrawal,
        "study",
        "pseudonym",
        behind={"shared_with": "Releases are amended before they move."},
    ),
    ExportedTable(
        "enrolments",
        core.Enrolment,
        "round__study",
        "pool",
        behind=dict.fromkeys(["leased_until", "waiting_since"], "Nobody is at work in the copy."),
    ),
    ExportedTable(
        "assignments",
        core.Assignment,
        "enrolment__round__study",
        "state purpose suggestion",
        {"shown": list[str] | None},
    ),
    ExportedTable(
        "answers",
        core.Answer,
        "assignment__enrolment__round__study",
        "skip",
        {"value": Object | None, "original": Object | None},
    ),
    ExportedTable("marks", crowd.Mark, "assignment__enrolment__round__study", "note"),
    ExportedTable("notes", crowd.Note, "enrolment__round__study", "text"),
    ExportedTable(
        "browsers",
        core.Browser,
        "participant__study",
        "alias outcome",
        {"questions": list[str], "notes": list[int], "passed": list[str]},
        {"digest": CREDENTIAL},
    ),
    ExportedTable("browser_assignments", core.Browser.assignments.through, "browser__participant__study"),
    ExportedTable("visits", crowd.Visit, "participant__study", "outcome reason"),
    ExportedTable("consent_forms", crowd.ConsentForm, "study", "text"),
    ExportedTable("consent_records", crowd.ConsentRecord, "participant__study"),
    ExportedTable("exercises", crowd.Exercise, "enrolment__round__study", shapes={"value": Object | None}),
    ExportedTable(
        "rulings",
        crowd.Ruling,
        "participant__study",
        "reason",
        {"by": Annotated[str, Field(max_length=150)] | None},
    ),
    ExportedTable("verdicts", crowd.Verdict, "enrolment__round__study"),
    ExportedTable(
        "reviews",
        surveys.Decision,
        "assignment__enrolment__round__study",
        "key topic original text state item",
    ),
    ExportedTable(
        "reports",
        Report,
        "round__study",
        shapes={"options": Object},
        behind=dict.fromkeys(
            ["summary", "outline", "exclusions", "answers_stamp", "seconds", "created", "codebook_version"],
            DERIVED,
        ),
        only=Q(codebook_version=0),
    ),
    ExportedTable(
        "curations",
        gold.Curation,
        "round__study",
        shapes={"rule": Object},
        behind=dict.fromkeys(["disputes", "outdated", "stamp"], DERIVED),
    ),
    ExportedTable(
        "decisions",
        gold.Decision,
        "round__study",
        "action note curator basis",
        {
            "item": Indexed,
            "labels": dict[str, str | list[str] | None],
            "spans": list[Object] | None,
            "targets": list[Object] | None,
        },
    ),
    ExportedTable(
        "releases",
        gold.Release,
        "study",
        "checksum first_checksum removals retraction",
        {
            "manifest": Object,
            "files": list[StoredFile],
            "amended_for": list[Literal["withdrawal", "removal", "mismatch"]],
            "placements": dict[str, list[str]] | None,
        },
        {"job": JOB, "checked": DERIVED},
    ),
    ExportedTable("contributors", gold.Contributor, "release__study", "pseudonym"),
    ExportedTable("departures", gold.Departure, "release__study"),
    ExportedTable(
        "resources",
        classifiers.Resource,
        "study",
        "use name",
        {"content": dict[str, dict[str, float]] | list[str], "warnings": list[str]},
    ),
    ExportedTable(
        "retrainings",
        classifiers.Retraining,
        "round__study",
        "similarity",
        {"predictions": list[Any] | None, "curve": Object | None, "warnings": list[str]},
    ),
    ExportedTable(
        "model_annotators",
        classifiers.ModelAnnotator,
        "round__study",
        "model title prompt digest",
        {"runs": list[Object]},
        {"job": JOB},
    ),
    ExportedTable("exchanges", classifiers.Exchange, "round__study", "digest state reply trouble"),
    ExportedTable(
        "model_answers",
        classifiers.ModelAnswer,
        "annotator__round__study",
        "outcome fault answered_by",
        {"items": list[str], "value": Object | None},
    ),
    ExportedTable(
        "labellers", Labeller, "study", "round question name source origin", {"about": Object}, {"job": JOB}
    ),
    ExportedTable(
        "label_blocks",
        LabelBlock,
        "labeller__study",
        shapes={
            "values": Annotated[list[Predicted], InBlock],
            "confidences": Annotated[list[Confidence], InBlock],
            "learned": Annotated[list[tuple[Count, Predicted, Confidence]], InBlock],
        },
    ),
    ExportedTable(
        "recruits",
        crowd.Recruit,
        "study",
        "source identifier session submission status",
        behind={"secret": CREDENTIAL},
        on_request=True,
    ),
    ExportedTable(
        "teams", crowd.Team, "round__study", behind=dict.fromkeys(["design", "activity", "dealt"], DERIVED)
    ),
    ExportedTable("shares", core.Share, "round__study", on_request=True),
    ExportedTable("coders", crowd.Coder, "round__study", on_request=True),
    ExportedTable("allotments", core.Allotment, "share__round__study", "origin", on_request=True),
    ExportedTable(
        "listings",
        crowd.Listing,
        "study",
        "remote_id state status round",
        {"terms": Object, "strays": Object},
        {"sealed_token": "It spends money.", "follow_after": "Nothing is followed without a token."},
        on_request=True,
    ),
    ExportedTable(
        "orders",
        crowd.Order,
        "study",
        "remote_id action reason currency state message confirmed_by",
        behind={"job": JOB},
        only=~Q(state=crowd.Order.State.QUOTED),
        on_request=True,
    ),
    ExportedTable(
        "payments",
        crowd.Payment,
        "order__study",
        "purpose",
        only=~Q(order__state=crowd.Order.State.QUOTED),
        on_request=True,
    ),
)
"""A table comes after those that it refers to."""

TABLE_OF: dict[Any, ExportedTable] = {table.model: table for table in TABLES}

STAYING: dict[type[models.Model], str] = {
    ReportPart: DERIVED,
    **dict.fromkeys(
        [core.Membership, core.Invitation, core.InvitedAccount, core.ApiToken, core.KnownAddress, core.Guess],
        "Accounts belong to an installation.",
    ),
    core.AuditEntry: "It is one installation's record, and another could not vouch for it.",
    core.Job: JOB,
    crowd.Weighing: DERIVED,
    core.LastRequest: "It serves for minutes.",
    core.WithdrawnToken: "No token opens the copy.",
    classifiers.TrainedModel: "Weights from a stranger are not loaded. Its release trains it again.",
}
