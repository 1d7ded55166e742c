"""Every file that can be had from a release."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from gold.formats import hubs, inception, research, tabular
from gold.formats.streams import Chunks, begun, file_chunks, zip_chunks
from gold.models import Release
from gold.releases.queries import ReleasedRound, released_round, released_tables, require_files
from studies.documents.section import suggestion
from studies.errors import Conflict, Missing
from studies.kinds import Shape

CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".json": "application/json",
    ".jsonl": "application/jsonl; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".parquet": "application/vnd.apache.parquet",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


@dataclass(frozen=True)
class Offer:
    name: str
    make: Callable[[], Chunks]
    title: str = ""
    """Set for the formats of other tools, which pages list by it."""
    round: str = ""
    size: int | None = None


def offers(release: Release) -> Iterator[Offer]:
    require_files(release)
    stored = [
        Offer(file["name"], partial(file_chunks, release.folder / file["name"]), size=file["bytes"])
        for file in release.files
    ]
    yield from stored
    yield Offer("release.zip", lambda: zip_chunks((file.name, file.make()) for file in stored))
    yield Offer("huggingface.zip", partial(hubs.as_huggingface, release), "Hugging Face folder")
    yield Offer("croissant.zip", partial(hubs.as_croissant_folder, release), "Croissant, with its tables")
    yield Offer("croissant.json", partial(hubs.as_croissant, release), "Croissant metadata")
    for table in released_tables(release):
        for ending, write in (
            ("jsonl", tabular.as_jsonl),
            ("parquet", tabular.as_parquet),
            ("xlsx", tabular.as_xlsx),
        ):
            yield Offer(f"{table.name}.{ending}", partial(write, table))
    for entry in release.rounds:
        round = released_round(release, entry["slug"])
        for ending, title, make in _of_round(round):
            yield Offer(f"{round.slug}.{ending}", make, title, round.slug)


def _of_round(round: ReleasedRound) -> Iterator[tuple[str, str, Callable[[], Chunks]]]:
    splits = [one["split"] for one in round.description["splits"]]
    for split in splits:
        yield f"{split}.csv", f"{split.capitalize()} split", partial(tabular.as_csv, round.gold, split)
    if round.shape == Shape.CHOICES:
        yield "nrc.csv", "NRC annotations", partial(research.as_nrc_annotations, round)
        yield "tuples", "NRC tuples", partial(research.as_nrc_tuples, round)
        yield "nrc-scores.tsv", "NRC scores", partial(research.as_nrc_scores, round)
    if round.shape == Shape.VOTES:
        yield "matrix.csv", "Participant × assertion matrix", partial(research.as_matrix, round)
    if round.texts and {"label", "labels"} & round.gold.columns.keys():
        if not round.score and "label" in round.gold.columns:
            yield "semeval.tsv", "SemEval", partial(research.as_semeval, round)
            for split in splits:
                yield f"{split}.semeval.tsv", f"SemEval, {split}", partial(research.as_semeval, round, split)
        yield "inception.zip", "INCEpTION, gold", partial(inception.gold_as_cas, round)
        yield "judgments.inception.zip", "INCEpTION, by annotator", partial(inception.judgments_as_cas, round)


def download(release: Release, name: str) -> StreamingHttpResponse:
    known = {offer.name: offer for offer in offers(release)}
    as_it_was = release.folder.stat().st_mtime_ns
    if name not in known:
        raise Missing(f"Release {release.number} has no file “{name[:200]}”. {suggestion(name[:200], known)}")
    offer, whole = known[name], name.endswith(".zip")
    # Single files keep the names by which SHA256SUMS and Croissant know them.
    saved_as = f"{release.study.slug}-{release.number}-{name}" if whole else name
    headers = {"Content-Disposition": content_disposition_header(True, saved_as) or ""}
    if offer.size is not None:
        headers["Content-Length"] = str(offer.size)
    content_type = CONTENT_TYPES.get(PurePosixPath(name).suffix, "text/plain; charset=utf-8")
    chunks = begun(_unless_amended(offer.make(), release.folder, as_it_was))
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def _unless_amended(chunks: Chunks, folder: Path, as_it_was: int) -> Iterator[bytes]:
    """A download that an amendment overtakes breaks off, and does not end as a mix of old and new files."""
    for chunk in chunks:
        if folder.stat().st_mtime_ns != as_it_was:
            raise Conflict("The release was amended during the download. Ask for the file again.")
        yield chunk
