"""A model that came among the annotators of a file of judgments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.text import slugify

from agreement.labellers.actions import (
    add_labeller,
    conclude_labeller,
    delete_labellers,
    free_name,
    write_labels,
)
from agreement.labellers.labels import ItemLabel
from agreement.labellers.queries import labelled_variables
from agreement.models import Labeller
from crowd.participants.actions import exclude
from crowd.participants.queries import find_participant
from studies.access import require_active
from studies.errors import Conflict
from studies.items.importing import item_rows
from studies.jobs import Progress, start_job
from studies.judgments import MAIN
from studies.kinds import Variable
from studies.models import Assignment, Job, Participant, Round, Study, Upload
from studies.observations import counted_answers, flattened

TASK, DECLARED = "declare_model", "annotator"
Said = Mapping[str, str | list[str]]
"""By the item's id."""


def imported_annotators(round: Round) -> QuerySet[Participant]:
    found = round.study.participants.filter(enrolments__round=round, exclusion="").order_by("pseudonym")
    return found if round.imported else found.none()


def request_declaration(study: Study, annotator: str, by: User) -> Job:
    require_active(study)
    person = find_participant(study, annotator)
    work = Assignment.objects.filter(enrolment__participant=person)
    if not work.exists() or work.filter(imported=False).exists():
        raise Conflict(f"Only an annotator who came in a file can be declared a model, and {person} did not.")
    return start_job(TASK, study, participant=person.pk, by=by.pk)


def declare_model(job: Job, progress: Progress) -> dict[str, Any]:
    """In every round, its answers stop counting and become a model's labels."""
    person = job.study.participants.filter(pk=job.arguments["participant"]).first()
    if person is None:
        raise Conflict("The annotator has left the study.")
    exclude(person, Participant.A_MODEL, User.objects.get(pk=job.arguments["by"]))
    labellers = []
    for round in job.study.rounds.filter(enrolments__participant=person):
        answers = counted_answers(round, excluded=True, surplus=True)
        said: dict[str, dict[str, Any]] = defaultdict(dict)
        for row in flattened(round, answers.filter(assignment__enrolment__participant=person)):
            said[row.question][row.item] = list(row.value) if isinstance(row.value, tuple) else str(row.value)
        for variable in labelled_variables(round):
            if variable.key in said:
                labellers.append(_keep(round, variable, person.pseudonym, DECLARED, said[variable.key]))
        progress(0.5)
    return {"labellers": [one.summary for one in labellers]}


def keep_models_of_upload(
    round: Round, upload: Upload, said: Mapping[str, Mapping[str, Said]], **signal: Any
) -> list[str]:
    return list(_kept_of_upload(round, upload, said))


def delete_models_of_upload(upload: Upload, **signal: Any) -> None:
    slug = (upload.result or {}).get("round", "")
    origins = [_origin(upload), *[DECLARED] * (not upload.study.rounds.filter(slug=slug).exists())]
    delete_labellers(upload.study.labellers.filter(round=slug, origin__in=origins))


def erase_declared_model(participant: Participant, **signal: Any) -> None:
    """Whoever withdraws was a person after all."""
    declared = participant.study.labellers.filter(origin=DECLARED)
    ids = [one.pk for one in declared if one.about.get("annotator") == participant.pseudonym]
    delete_labellers(declared.filter(pk__in=ids))


def _origin(upload: Upload) -> str:
    return f"judgments:{upload.files['file'].get('sha256')}"


def _kept_of_upload(round: Round, upload: Upload, said: Mapping[str, Mapping[str, Said]]) -> Iterator[str]:
    variables = {one.key: one for one in labelled_variables(round)}
    for name, questions in said.items():
        for question, labels in questions.items():
            key = round.variables[0].key if question == MAIN else slugify(question)[:40]
            if key in variables:
                labeller = _keep(round, variables[key], name, _origin(upload), labels)
                yield f"“{labeller}” is kept as a model, with {labeller.count:,} labels on “{key}”."
                yield from labeller.about["warnings"]


def _keep(round: Round, variable: Variable, name: str, origin: str, said: Said) -> Labeller:
    from agreement.labellers.spellings import LabelSpellings

    own = round.study.labellers.filter(round=round.slug, question=variable.key, origin=origin)
    labeller = next((one for one in own if one.about.get("annotator") == name), None) or add_labeller(
        round,
        variable.key,
        free_name(round.study, round.slug, variable.key, name),
        Labeller.Source.UPLOADED,
        origin,
        {"annotator": name},
    )
    spellings = LabelSpellings(variable)
    values = {
        at: spellings.value_of(said[key]) for key, at in item_rows(round.study, said, "key", "position")
    }
    labels = [ItemLabel(at, value) for at in sorted(values) if (value := values[at]) is not None]
    write_labels(labeller, labels)
    lost = len(values) - len(labels)
    warning = f"Labels of “{labeller}” that no person gave, and that count as unanswered: {lost:,}."
    conclude_labeller(labeller, warnings=[warning] * bool(lost))
    return labeller
