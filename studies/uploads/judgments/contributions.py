"""What each of its uploads has brought to an imported round."""

from typing import Any, NamedTuple

from studies.documents.reading import validated
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.models import Assignment, Round, Study, Upload
from studies.schema.study import RoundDocument
from studies.uploads.judgments.settings import as_needs, settings_for


class Share(NamedTuple):
    revision: int
    """That of the upload's answers. It tells them from those of the round's other uploads."""
    first_unit: int
    unit_count: int
    settings: dict[str, Any]
    """What its judgments need of the round."""


def share_of(upload: Upload, round: Round) -> Share:
    result = upload.result or {}
    if "share" in result:
        return Share(**result["share"])
    return Share(0, 0, result["units"], as_needs(round.document["settings"]))


def uploads_into(round: Round, *, undone: bool = False) -> list[Upload]:
    """Oldest first. An undone one may have gone into an earlier round of the same name."""
    uploads = round.study.uploads.filter(result__round=round.slug).order_by("pk")
    found = uploads.filter(undone__gt=round.opened) if undone else uploads.filter(undone=None)
    return sorted(found, key=lambda upload: share_of(upload, round).revision)


def reading_of(round: Round) -> list[str]:
    """How the round's files were read. It names nobody, and may be published."""
    readings = [(upload.result or {}).get("reading") for upload in uploads_into(round)]
    if len(readings) < 2:
        return readings[0] or [] if readings else []
    lines = [f"The judgments come from {len(readings):,} uploads."]
    return lines + list(dict.fromkeys(line for reading in readings for line in reading or ()))


def open_to_files(study: Study) -> list[Round]:
    return list(study.rounds.filter(imported=True, state=Round.State.CLOSED, codebook_version=1))


def round_to_add_to(study: Study, slug: str) -> Round:
    round = study.rounds.filter(slug=slug, imported=True).first()
    if round is None or not uploads_into(round):
        known = [one.slug for one in open_to_files(study)]
        hint = suggestion(slug, known) if known else "Import this file as a new round."
        raise Refusal(f"The study has no imported round “{slug}”. {hint}")
    if round.codebook_version > 1:
        raise Conflict(
            f"The codebook of “{slug}” has changed since its import. Import this file as a new round."
        )
    if round.state != Round.State.CLOSED:
        raise Conflict(f"Close the round “{slug}” before a file is added to it.")
    if Assignment.objects.filter(enrolment__round=round, imported=False).exists():
        raise Conflict(f"People have worked in “{slug}” since its import. Import this file as a new round.")
    return round


def document_for(round: Round, needs: list[dict[str, Any]], **changes: Any) -> RoundDocument:
    """Once its codebook has changed, the labels no longer follow from the files."""
    settings = round.document["settings"]
    settings = settings_for(settings, needs) if round.codebook_version == 1 else settings
    return validated(RoundDocument, round.document | {"settings": settings, **changes})
