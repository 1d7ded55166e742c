"""UIMA CAS as INCEpTION and WebAnno export it: a document of one annotator in each file."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, unquote_plus

from studies.errors import Refusal
from studies.judgments.bundles import Member
from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.spans import code_points, locate, tagged
from studies.judgments.exports.entries import Entry, read_entries
from studies.judgments.layout import Layout
from studies.judgments.result import AnySpan, Judgments, Span
from studies.tables import listing

BUILT_IN_TYPES = ("uima.", "de.tudarmstadt.ukp.", "org.dkpro.")
METADATA = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData"
DOCUMENT_LAYER = "webanno.custom.DocumentStance"
"""Standpoint's own, whose files name their annotators as they are."""
SPAN_LAYERS = {
    "NamedEntity": "value",
    "Chunk": "chunkValue",
    "SemPred": "category",
    "CoreferenceLink": "referenceType",
}
"""The built-in layers of spans, each with the feature that holds its tag."""
STRUCTURE = {
    *(
        "Token",
        "Sentence",
        "Paragraph",
        "Heading",
        "Div",
        "Document",
        "DocumentMetaData",
        "DocumentAnnotation",
    ),
    *("TagsetDescription", "CASMetadata", "LayerDefinition", "FeatureDefinition"),
}
NOT_ANNOTATORS = ("INITIAL_CAS", "CURATION_USER")


def is_cas(member: Member) -> bool:
    if member.path.suffix.lower() == ".xmi":
        return True
    if member.path.suffix.lower() != ".json":
        return False
    return any(key in member.read()[:1000] for key in (b'"%TYPES"', b'"%FEATURE_STRUCTURES"', b'"%HEADER"'))


def read_inception(name: str, members: list[Member], layout: Layout) -> Judgments:
    """Built-in layers are read only where the project has used none of its own."""
    own, built_in, layers = [], [], set[str]()
    for entry, cas in _documents(members):
        with expecting("a UIMA CAS", entry.where):
            used = [one for one in cas.select_all_annotations() if one.type.name.startswith(BUILT_IN_TYPES)]
            layers |= {one.type.short_name for one in used} - STRUCTURE
            built_in.append(_with_built_in(replace(entry, spans=[], answers={}), used))
            own.append(_with_annotations(entry, cas))
    entries = own
    if not any(entry.spans or any(entry.answers.values()) for entry in own):
        entries = built_in
        if not any(entry.spans for entry in entries):
            found = f" The layers {listing(sorted(layers))} are not read." if layers else ""
            raise Refusal(f"{name} holds no annotations of spans or of whole documents.{found}")
        layers -= set(SPAN_LAYERS)
    result = read_entries(name, "INCEpTION CAS", entries, layout)
    if layers:
        result.warnings.append(f"These built-in layers were left out: {listing(sorted(layers))}.")
    return result


def _documents(members: list[Member]) -> Iterator[tuple[Entry, Any]]:
    type_systems = {each.path.parent: each for each in members if each.path.name.lower() == "typesystem.xml"}
    documents = list(filter(is_cas, members))
    # A project's export has annotation/DOCUMENT/ARCHIVE.zip/ANNOTATOR.xmi, beside its sources and its curation.
    annotated = [member for member in documents if "annotation" in member.path.parts[:-2]]
    for member in annotated or documents:
        path = member.path
        nearest = next((type_systems[folder] for folder in path.parents if folder in type_systems), None)
        cas = _load(member, nearest)
        with expecting("a UIMA CAS", str(path)):
            item, annotator = _in_project(path) if annotated else _by_metadata(path, cas)
        if annotator not in NOT_ANNOTATORS:
            yield Entry(str(path), item, annotator, {"text": cas.sofa_string or ""}), cas


def _in_project(path: PurePosixPath) -> tuple[str, str]:
    """Before October 2022 the archive around a document had a random name."""
    item, around = path.parts[path.parts.index("annotation") + 1 :][:2]
    is_named_as_document = unquote(path.stem) in (item, PurePosixPath(item).stem)
    return item, unquote(PurePosixPath(around).stem if is_named_as_document else path.stem)


def _by_metadata(path: PurePosixPath, cas: Any) -> tuple[str, str]:
    metadata = next(iter(cas.select(METADATA)), None) if cas.typesystem.contains_type(METADATA) else None
    item = getattr(metadata, "documentTitle", None) or path.stem
    annotator = getattr(metadata, "documentId", None) or item
    if cas.typesystem.contains_type(DOCUMENT_LAYER):
        return item, annotator
    # The id is URL-encoded, and is either the annotator's name or the document's.
    if item in (annotator, unquote(annotator), unquote_plus(annotator)):
        return item, path.parent.name.removesuffix(".zip") or "annotator"
    return item, unquote(annotator)


def _with_built_in(entry: Entry, annotations: list[Any]) -> Entry:
    for annotation in annotations:
        layer = annotation.type.short_name
        if layer in SPAN_LAYERS and annotation.end > annotation.begin:
            tag = as_cell(getattr(annotation, SPAN_LAYERS[layer], None)) or layer
            entry.mark(annotation.begin, annotation.end, tag)
    entry.spans.sort()
    return entry


@lru_cache(maxsize=1)
def _type_system(data: bytes) -> Any:
    import cassis

    return cassis.load_typesystem(io.BytesIO(data))


def _load(member: Member, type_system: Member | None) -> Any:
    """cassis turns the file's UTF-16 offsets into code points."""
    import cassis
    from cassis.typesystem import TypeNotFoundError

    is_xmi = member.path.suffix.lower() == ".xmi"
    if is_xmi and type_system is None:
        raise Refusal(f"{member.path} needs its TypeSystem.xml. Put both in one ZIP file, as INCEpTION does.")
    with expecting("a UIMA CAS", str(member.path)), warnings.catch_warnings():
        # cassis only warns about an offset that lies outside the text or inside a character.
        warnings.filterwarnings("error", "Not mapping")
        try:
            types = _type_system(type_system.read()) if type_system else None
            load = cassis.load_cas_from_xmi if is_xmi else cassis.load_cas_from_json
            return load(io.BytesIO(member.read()), typesystem=types)
        except (SyntaxError, TypeNotFoundError, UserWarning) as error:
            raise Refusal(f"{member.path} cannot be read as a UIMA CAS: {error}") from None


def _with_annotations(entry: Entry, cas: Any) -> Entry:
    """Of the project's own layers, those with a place are spans and the others answers about the document."""
    for layer in cas.typesystem.get_types():
        if layer.name.startswith(BUILT_IN_TYPES) or layer.get_feature("Governor"):
            continue
        for annotation in cas.select(layer):
            if annotation.type.name != layer.name:
                continue
            features = {
                feature.name: as_cell(value)
                for feature in layer.all_features
                if feature.name not in ("begin", "end")
                and isinstance(value := annotation.get(feature.name), str | int | float)
            }
            if end := getattr(annotation, "end", None):
                span = locate(entry.where, entry.about["text"], annotation.begin, end, None, code_points)
                entry.spans.append(_described(span, features, layer.short_name))
            else:
                entry.answers |= features
    entry.spans.sort()
    return entry


def _described(span: Span, features: dict[str, str], layer: str) -> AnySpan:
    """Features whose names end in target, stance or polarity say so. Otherwise the first is a tag."""

    def ending_in(*ends: str) -> str:
        return next((value for key, value in features.items() if key.lower().endswith(ends)), "")

    target, stance = ending_in("target"), ending_in("stance", "polarity")
    tag = next((value for value in features.values() if value != stance), "" if stance else layer)
    span = tagged(span, tag)
    span = span._replace(target=target or span.target, stance=stance or span.stance)
    return span.answering(features.get("answer", "")) if target else span
