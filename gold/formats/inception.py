"""UIMA CAS JSON for INCEpTION, a file for each text. XMI could not hold a text with control characters."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gold.formats.streams import Chunks, zip_chunks
from gold.releases.queries import ReleasedRound
from gold.releases.tables import StoredTable
from studies.judgments.exports.tools.inception import DOCUMENT_LAYER, METADATA

SPAN_LAYER = "webanno.custom.StanceSpan"


def gold_as_cas(round: ReleasedRound) -> Chunks:
    return zip_chunks(_members(round, round.gold))


def judgments_as_cas(round: ReleasedRound) -> Chunks:
    """A folder for each annotator. Items without gold are left out, since the release lacks their texts."""
    return zip_chunks(_members(round, round.judgments))


def _members(round: ReleasedRound, table: StoredTable) -> Iterator[tuple[str, Chunks]]:
    from cassis import Cas
    from cassis.typesystem import TypeSystemMode

    features = {
        column: f"answer_{question.replace('-', '__')}" if question else "label"
        for column in table.columns
        for question, _, ending in [column.rpartition(".")]
        if ending in ("label", "labels") and ":" not in column
    }
    carried = ["answer"] * (table.columns.get("spans") == "answered_spans")
    said = ["target", "stance", *carried]
    types = _type_system(list(features.values()), said)
    metadata, answers, mark = map(types.get_type, (METADATA, DOCUMENT_LAYER, SPAN_LAYER))
    yield "TypeSystem.xml", [types.to_xml().encode()]
    texts = {row["item"]: (number, row["text"] or "") for number, row in enumerate(round.gold.rows(), 1)}
    folders: dict[str, str] = {}
    for row in table.rows():
        if row["item"] not in texts:
            continue
        (number, text), annotator = texts[row["item"]], row.get("annotator", "gold")
        cas = Cas(types, sofa_string=text, sofa_mime="text/plain")
        # cassis takes code points, and writes UTF-16 offsets.
        cas.add(metadata(begin=0, end=len(text), documentTitle=row["item"], documentId=annotator))
        cas.add(answers(**{feature: _as_text(row[column]) for column, feature in features.items()}))
        # A removed item has lost the text that its offsets point into.
        for span in (text and row.get("spans")) or ():
            cas.add(mark(begin=span["start"], end=span["end"], **{key: span.get(key) for key in said}))
        folder = folders.setdefault(annotator, _file_name(len(folders) + 1, annotator))
        content = cas.to_json(type_system_mode=TypeSystemMode.FULL)
        yield f"{folder}/{_file_name(number, row['item'])}.json", [content.encode()]


def _as_text(label: str | list[str] | None) -> str | None:
    return json.dumps(label, ensure_ascii=False) if isinstance(label, list) else label


def _file_name(number: int, name: str) -> str:
    """An id can be anything, so it is kept inside the file and only hinted at here."""
    return f"{number:06}-{re.sub(r'[^A-Za-z0-9_-]', '_', name[:60])}"


def _type_system(answers: list[str], of_spans: list[str]) -> Any:
    from cassis import TypeSystem

    types = TypeSystem()
    for name, parent, features in (
        (METADATA, "uima.tcas.DocumentAnnotation", ["documentTitle", "documentId"]),
        (DOCUMENT_LAYER, "uima.cas.AnnotationBase", answers),
        (SPAN_LAYER, "uima.tcas.Annotation", of_spans),
    ):
        layer = types.create_type(name, parent)
        for feature in features:
            types.create_feature(layer, feature, "uima.cas.String")
    return types
