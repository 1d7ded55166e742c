"""Finding the assertions of a review that mean the same. A worker reads them, so no web process loads PyTorch."""

from hashlib import sha256
from typing import Any

from classifiers.estimators.neural import encoders, extra
from studies.errors import Refusal
from studies.jobs import Progress, round_of, start_job
from studies.models import Job, Round
from surveys.review import queries
from surveys.review.queries import PARAPHRASING, Assertion


def request_paraphrases(round: Round, assertions: dict[str, Assertion], **signal: Any) -> None:
    """Start the job, unless it is at work or has been tried on these very assertions."""
    if len(assertions) < 2 or not extra.by_default():
        return
    digest = sha256(" ".join(sorted(assertions)).encode()).hexdigest()
    last = round.jobs.filter(task=PARAPHRASING).first()
    if last is None or not (last.pending or last.arguments["assertions"] == digest):
        start_job(PARAPHRASING, round.study, round, long=True, assertions=digest)


def find_paraphrases(job: Job, progress: Progress) -> dict[str, Any]:
    from classifiers.estimators.neural import embeddings

    round = round_of(job)
    earlier = round.jobs.filter(task=PARAPHRASING, id__lt=job.pk)
    last_done = earlier.filter(state=Job.State.DONE).values_list("pk", flat=True).first()
    earlier.exclude(pk=last_done or 0).delete()
    sets = queries.comparable_sets(queries.with_decisions(round, queries.written_assertions(round)).values())
    if not (texts := [one.original for each in sets for one in each]):
        return {"pairs": []}
    encoder = encoders.sentence_encoder_for(texts)
    try:
        vectors = embeddings.sentence_vectors(texts, encoder, lambda done, step: progress(done))
    except encoders.NoEncoder:
        raise Refusal(f"The encoder {encoder} could not be downloaded or loaded.") from None
    pairs = []
    for each in sets:
        own, vectors = vectors[: len(each)], vectors[len(each) :]
        pairs += [[each[later].id, each[first].id] for later, first in embeddings.paraphrase_pairs(own)]
    return {"pairs": pairs}
