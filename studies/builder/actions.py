"""Creating a study from its document, and changing it by a new one."""

import json
from copy import copy
from hashlib import sha256
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from studies.answering.admission import admission
from studies.checks.units import reword_checks
from studies.checks.wording import misleading_checks
from studies.codebook.additions import additions, refused_edits
from studies.codebook.versions import begin_version
from studies.documents.reading import field_path, refusal_of, validated
from studies.documents.writing import write_yaml
from studies.errors import Conflict, Fault, Refusal
from studies.models import Role, Round, Study
from studies.rounds.deepening import hasten, raise_places, why_not_raised
from studies.schema.study import RoundDocument, StudyDocument


class Outdated(Refusal):
    status = 412
    code = "outdated"


def create_study(user: User, data: Any) -> Study:
    document = validated(StudyDocument, data)
    with transaction.atomic():
        try:
            study = Study.objects.create(slug=document.slug, document={})
        except IntegrityError:
            raise Conflict(f"The slug “{document.slug}” is taken. Choose another.") from None
        study.memberships.create(user=user, role=Role.OWNER)
        _apply(study, document)
    return study


def update_study(study: Study, data: Any, revision: str | None = None) -> None:
    """Replace the document. Rounds that have opened can only be reworded and added to, and cannot be removed.

    With the `revision` that the edit began from, it is refused if someone else has saved since.
    """
    document = _document_for(study, data)
    with transaction.atomic():
        stored = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        if revision is not None and revision != revision_of(study_document(stored)):
            raise Outdated("Someone else has saved this document since you opened it. Nothing was changed.")
        study.document = stored.document
        _apply(study, document)
        admission().check_edit(study, stored.spec)
    hasten(study)


def check_document(study: Study, data: Any) -> StudyDocument:
    """The document, if `update_study` would take it."""
    document, edited = _document_for(study, data), copy(study)
    _refuse_unsafe_edits({round.slug: round for round in study.rounds.all()}, document)
    edited.document = document.model_dump(mode="json", exclude={"rounds"})
    admission().check_edit(edited, study.spec)
    return document


def revision_of(document: dict[str, Any]) -> str:
    """Differs whenever the `study_document` does."""
    return sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:32]


def study_document(study: Study) -> dict[str, Any]:
    """The whole document, with every default filled in."""
    return {**study.document, "rounds": [round.spec.model_dump(mode="json") for round in study.rounds.all()]}


def study_yaml(study: Study) -> str:
    """The document for people to read and edit, without its defaults."""
    return write_yaml(StudyDocument.model_validate(study_document(study)))


def _document_for(study: Study, data: Any) -> StudyDocument:
    document = validated(StudyDocument, data)
    if document.slug != study.slug:
        raise Refusal(f"A study's slug cannot change. This one's is “{study.slug}”.")
    return document


def _apply(study: Study, document: StudyDocument) -> None:
    rounds = {round.slug: round for round in study.rounds.select_for_update(no_key=True)}
    _refuse_unsafe_edits(rounds, document)
    before, study.document = study.document, document.model_dump(mode="json", exclude={"rounds"})
    study.title = document.title or document.slug
    for round in rounds.values():
        # The study's own keys, such as its consent, are part of each round as participants meet it.
        round.version += before != study.document
    study.save(update_fields=["title", "document"])
    slugs = {spec.slug for spec in document.rounds}
    dropped = [round for round in rounds.values() if round.slug not in slugs]
    # A draft that is given another slug keeps its link, which may have been sent already.
    links = {round.position: (round.join_code, round.version) for round in dropped}
    for round in dropped:
        round.delete()
    for position, spec in enumerate(document.rounds):
        new = Round(study=study, slug=spec.slug, version=0)
        if position in links:
            new.join_code, new.version = links[position]
        _apply_round(rounds.get(spec.slug, new), position, spec)


def _apply_round(round: Round, position: int, spec: RoundDocument) -> None:
    reworded = round.pk is None or round.spec.all_instructions != spec.all_instructions
    round.version += round.pk is None or round.spec != spec
    round.instructions_version += reworded
    round.position = position
    before = None if round.state == Round.State.DRAFT else round.spec
    round.document, round.spec = spec.model_dump(mode="json"), spec
    if spec.seed is not None:
        round.seed = spec.seed
    if before and (added := additions(before, spec)):
        begin_version(round, before, added)
    round.save()
    if before:
        reword_checks(round, before)
        raise_places(round, before.judgments_per_unit)
    if reworded:
        round.instruction_versions.create(version=round.instructions_version, text=spec.all_instructions)


def _refuse_unsafe_edits(rounds: dict[str, Round], document: StudyDocument) -> None:
    wanted = {spec.slug: (index, spec) for index, spec in enumerate(document.rounds)}
    faults = []
    for round in rounds.values():
        if round.state == Round.State.DRAFT:
            continue
        if round.slug not in wanted:
            faults.append(Fault("rounds", f"The round “{round.title}” has opened, so it cannot be removed."))
            continue
        index, spec = wanted[round.slug]
        if (depth := spec.judgments_per_unit) != round.spec.judgments_per_unit:
            if reason := why_not_raised(round, depth):
                faults.append(Fault(field_path(("rounds", index, "judgments_per_unit")), reason))
            spec = spec.model_copy(update={"judgments_per_unit": round.spec.judgments_per_unit})
        why = f"The round “{round.title}” has opened and its answers depend on this. Add a new round instead."
        faults += [
            Fault(field_path(("rounds", index, *path)), cause)
            for path, cause in refused_edits(round.spec, spec, why)
        ]
        faults += [
            Fault(field_path(("rounds", index, "settings")), f"{problem} Keep the wording that it asks for.")
            for check, problem in misleading_checks(spec).items()
            if check not in misleading_checks(round.spec)
        ]
    if faults:
        raise refusal_of(faults, Conflict)
