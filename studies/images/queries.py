"""Which items lack their image, and who may see one."""

from collections.abc import Iterable, Iterator

from django.db.models import Max, QuerySet
from django.http import HttpResponse

from studies.db.bulk import stream_rows
from studies.errors import Refusal, or_missing
from studies.images.encoding import MEDIA_TYPE
from studies.items.files import is_image_name
from studies.items.selection import thread_of
from studies.kinds import ShownItem
from studies.models import Assignment, Item, Participant, Round, Study
from studies.screens.presenting import Lease, present_leases
from studies.tables import column_key, shorten


def lacking_images(study: Study) -> QuerySet[Item]:
    """The items that name an image which has not been uploaded."""
    return study.items.exclude(image="").filter(image_file__isnull=True)


def ordinary_image_column(study: Study) -> str | None:
    """A further column of that name, as from a file of judgments, or one that holds web addresses."""
    return next((name for name in study.item_columns if column_key(name) == "image"), None)


def changeable_images(study: Study) -> dict[str, str]:
    """By item, the file's name, where the image may still be replaced or given since no round has shown the item."""
    seen = study.rounds.filter(imported=False).aggregate(end=Max("items_seen", default=0))["end"]
    unseen, names = study.items.filter(position__gte=seen), {}
    if column := ordinary_image_column(study):
        cells = (
            (key, columns.get(column, "").strip()) for key, columns in stream_rows(unseen, "key", "columns")
        )
        names = {key: cell for key, cell in cells if is_image_name(cell)}
    return names | dict(stream_rows(unseen.exclude(image=""), "key", "image"))


def require_images(round: Round, items: Iterable[ShownItem]) -> None:
    lacking = dict(stream_rows(lacking_images(round.study), "key", "image"))
    if not lacking:
        return
    shown = {item["id"] for item in items}.union(*(example.items for example in round.spec.examples))
    # A sample is yet to be drawn, and may take any item.
    if keys := [key for key in lacking if key in shown or round.spec.sample]:
        more = f", as are those of {len(keys) - 1:,} more" if keys[1:] else ""
        raise Refusal(
            f"The image “{shorten(lacking[keys[0]])}” of the item “{shorten(keys[0])}” is missing{more}. "
            "Upload a ZIP archive of the images on the study's Items page."
        )


def image_response(study: Study, code: str) -> HttpResponse:
    """No browser keeps it, since its item may be removed and a computer may be shared."""
    content = study.item_images.filter(code=code).values_list("content", flat=True).first()
    found = or_missing(content, "The study has no such image.")
    return HttpResponse(bytes(found), content_type=MEDIA_TYPE, headers={"Cache-Control": "no-store"})


def participants_image(participant: Participant, assignment: int, code: str) -> HttpResponse:
    """An image on the screen of one of their assignments or, for the assignment 0, of one of their exercises."""
    study = participant.study
    leases = _assigned(participant, assignment) if assignment else _exercises(participant)
    shown = {
        item["image"]["code"]
        for round, lease in (leases if study.state == Study.State.LIVE else ())
        for screen in present_leases(study.pk, round.spec, round.seed, [lease])
        for item in (*screen["items"], *screen.get("thread", ()))
        if "image" in item
    }
    return image_response(study, or_missing(code if code in shown else None, "You have no such image."))


def _assigned(participant: Participant, assignment: int) -> Iterator[tuple[Round, Lease]]:
    """A lease that has run out counts too, since its unit stays on screen and can still be answered."""
    theirs = Assignment.objects.filter(pk=assignment, enrolment__participant=participant)
    for one in theirs.select_related("unit__round"):
        yield one.unit.round, Lease(one.pk, one.unit.items, one.unit.thread, one.unit.own_items)


def _exercises(participant: Participant) -> Iterator[tuple[Round, Lease]]:
    for round in Round.objects.filter(enrolments__participant=participant).select_related("study"):
        for keys in (example.items for example in round.spec.exercises if example.items):
            yield round, Lease(0, keys, thread_of(round.study, keys[0]) if round.kind.shows_thread else [])
