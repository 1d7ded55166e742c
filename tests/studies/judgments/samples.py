"""Small exports, model-written after each tool's documentation."""

import io
import json
import zipfile

import cassis

from studies.tables.writing import csv_lines

TEXT = "🙂 ban cars"


def triples(result):
    return sorted(zip(result.items, result.annotators, result.labels, strict=True))


def warned(result, words):
    return any(words in warning for warning in result.warnings)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def batch(columns, *rows):
    """MTurk results. Their rows have no cells for the last two columns."""
    header = ["HITId", "Title", "WorkerId", "AssignmentStatus", "SubmitTime", *columns, "Approve", "Reject"]
    time = "Mon Jan 06 04:00:00 PST 2020"
    return "".join(
        csv_lines(header, [[hit, "Stance", who, state, time, *rest] for hit, who, state, *rest in rows])
    )


def choice(name, *choices, **place):
    return {
        "id": "r",
        "from_name": name,
        "to_name": "text",
        "type": "choices",
        "value": {"choices": choices, **place},
    }


def region(start, end, quote, *labels):
    value = {"start": start, "end": end, "text": quote, "labels": labels}
    return {"id": "r", "from_name": "tag", "to_name": "text", "type": "labels", "value": value}


def task(*results, text=TEXT):
    annotations = [{"completed_by": person, "result": result} for person, result in enumerate(results, 1)]
    return {"id": 1234567890123456789, "data": {"text": text}, "annotations": annotations}


def cas(stance="against"):
    types = cassis.TypeSystem()
    span, whole = types.create_type("webanno.custom.Opinion"), types.create_type("webanno.custom.Whole")
    for layer, feature in ((span, "target"), (span, "polarity"), (whole, "stance")):
        types.create_feature(layer, feature, "uima.cas.String")
    document = cassis.Cas(types, sofa_string=TEXT)
    document.add(span(begin=6, end=10, target="parking", polarity=stance))
    document.add(whole(begin=0, end=0, stance="favor"))
    return document
