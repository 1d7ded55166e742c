"""The jobs in which a model labels a corpus. Each can be run again, and carries on."""

from typing import Any

from agreement.labellers.actions import conclude_labeller, note_about
from agreement.labellers.queries import labelled_variable, labeller_for
from agreement.models import Labeller
from classifiers.labelling.connected import ConnectedLabelling
from classifiers.labelling.corpus import MOST_WARNINGS
from classifiers.training.tasks import job_on_model
from studies.errors import Refusal
from studies.jobs import Progress, round_of
from studies.models import Job


def label_items(job: Job, progress: Progress) -> dict[str, Any]:
    from classifiers.labelling.trained import TrainedLabelling

    return TrainedLabelling(job_on_model(job, progress)[0], job, progress).run()


def label_corpus(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    round.document = job.arguments["document"]
    labeller = labeller_for(round.study, job.arguments["labeller"])
    if labeller.source == Labeller.Source.CONNECTED:
        return _ask(ConnectedLabelling(labeller, round, job, progress))
    from classifiers.labelling.bundled import label_with_bundled

    variable = labelled_variable(round, labeller.question)
    return _conclude(
        labeller, label_with_bundled(labeller, round, variable, job.arguments["until"], progress)
    )


def _ask(labelling: ConnectedLabelling) -> dict[str, Any]:
    labelling.run()
    labeller, spent = labelling.labeller, {"requests": labelling.spent}
    troubles = labelling.endpoint.troubles.most_common(MOST_WARNINGS)
    warnings = [f"Items without a label: {count:,}. {why}" for why, count in troubles]
    if not (labelling.stopped and labeller.count):
        return _conclude(labeller, warnings) | spent
    warnings.append("The allowance is spent. Allow more requests, and it carries on.")
    note_about(labeller, warnings=warnings)
    return {**labeller.summary, "finished": False, "warnings": warnings, **spent}


def _conclude(labeller: Labeller, warnings: list[str]) -> dict[str, Any]:
    if not labeller.count:
        raise Refusal(" ".join([f"“{labeller}” has labelled no item.", *warnings]))
    conclude_labeller(labeller, warnings=warnings)
    return {**labeller.summary, "finished": True, "warnings": warnings}
