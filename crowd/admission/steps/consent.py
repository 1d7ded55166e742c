"""The content warning, and consent with its record."""

from django.db.models import Count, Q, QuerySet

from crowd.admission.steps.base import Step, step
from crowd.models import ConsentForm, ConsentRecord
from studies.models import Participant, Study
from studies.screens.instructions import render_instructions


def warning_step(study: Study, text: str) -> Step:
    return step("warning", html=render_instructions(study, text))


def consent_step(study: Study, text: str, version: int) -> Step:
    return step("consent", version=version, html=render_instructions(study, text))


def current_form(study: Study, text: str) -> ConsentForm:
    """A wording gets its number when it is first shown, so the record holds no drafts."""
    form = study.consent_forms.last()
    while form is None or form.text != text:
        version = form.version + 1 if form else 1
        form, _ = ConsentForm.objects.get_or_create(study=study, version=version, defaults={"text": text})
    return form


def consent_due(participant: Participant, study: Study, text: str) -> Step | None:
    form = current_form(study, text)
    if participant.consents.filter(form=form, agreed=True).exists():
        return None
    return {**consent_step(study, text, form.version), "again": participant.consents.exists()}


def consent_forms(study: Study) -> QuerySet[ConsentForm]:
    """Each version, with how many people `agreed` and `declined`."""
    real = Q(records__participant__simulated=False)
    return study.consent_forms.order_by("version").annotate(
        agreed=Count("records", filter=real & Q(records__agreed=True)),
        declined=Count("records", filter=real & Q(records__agreed=False)),
    )


def consent_records(study: Study) -> QuerySet[ConsentRecord]:
    records = ConsentRecord.objects.filter(form__study=study, participant__simulated=False)
    return records.select_related("participant", "form").defer("form__text")
