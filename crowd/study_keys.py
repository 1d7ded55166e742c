"""A study's own keys, which hold for all its rounds."""

from studies.models import Study
from studies.schema.study import StudyDocument


def plan_of(study: Study) -> StudyDocument:
    """The study's document without its rounds."""
    return StudyDocument.model_validate(study.document)
