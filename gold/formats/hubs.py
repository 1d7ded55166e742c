"""A release for dataset hubs: a Hugging Face folder, and Croissant metadata.

Both point to Parquet, because their readers would take a CSV file's `007` for a number and `NA` for nothing.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from gold.formats.streams import Chunks, zip_chunks
from gold.formats.tabular import PARTS, as_parquet
from gold.licences import find_licence
from gold.models import Release
from gold.releases.card import citation, dataset_card
from gold.releases.queries import released_tables
from gold.releases.tables import StoredTable

SPLITS = {"train": "train", "validation": "validation", "test": "test", "": "unassigned"}
DATA_TYPES = {"text": "sc:Text", "integer": "sc:Integer", "number": "sc:Float", "boolean": "sc:Boolean"}
TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate separator source "
    "subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in TERMS.split()},
}


def as_huggingface(release: Release) -> Chunks:
    """A configuration for each table that has rows. The first round's gold is the default."""
    configs: list[dict[str, Any]] = []
    members: list[tuple[str, Chunks]] = []
    for table in _filled_tables(release):
        splits: dict[str, str | None] = {"train": None}
        if "split" in table.columns:
            present = {row["split"] or "" for row in table.rows()}
            splits = {name: split for split, name in SPLITS.items() if split in present}
        files = [{"split": name, "path": f"data/{table.name}/{name}.parquet"} for name in splits]
        members += [(file["path"], as_parquet(table, splits[file["split"]])) for file in files]
        configs.append(
            {"config_name": table.name, "data_files": files, **({} if configs else {"default": True})}
        )
    for file in release.files:
        if file["name"].endswith((".instructions.md", ".report.json")):
            members.append((file["name"], [(release.folder / file["name"]).read_bytes()]))
    return zip_chunks([("README.md", [dataset_card(release, configs=configs).encode()]), *members])


def as_croissant_folder(release: Release) -> Chunks:
    def members() -> Iterator[tuple[str, Chunks]]:
        for table in _filled_tables(release):
            yield f"{table.name}.parquet", as_parquet(table)
        yield "croissant.json", as_croissant(release)

    return zip_chunks(members())


def as_croissant(release: Release) -> Chunks:
    study, options, tables = release.manifest["study"], release.manifest["options"], _filled_tables(release)
    licence = find_licence(options["license"])
    about = [study["description"] or study["title"], options["notes"], *release.manifest["warnings"]]
    about += [f"Licence: {licence.title}"] if licence.id == "other" else []
    metadata = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": study["slug"],
        "description": "\n\n".join(filter(None, about)),
        "version": f"{release.number}.0.0",
        "license": licence.url,
        "url": options["url"] or f"urn:sha256:{release.checksum}",
        "creator": {
            "@type": "sc:Organization",
            "name": options["creator"] or f"The study “{study['title']}”",
        },
        "datePublished": f"{release.created:%Y-%m-%d}",
        "citeAs": citation(release),
        "distribution": [
            {
                "@type": "cr:FileObject",
                **dict.fromkeys(("@id", "name", "contentUrl"), f"{table.name}.parquet"),
                "encodingFormat": "application/x-parquet",
                "sha256": _digest(table),
            }
            for table in tables
        ],
        "recordSet": [
            {"@type": "cr:RecordSet", "@id": table.name, "name": table.name, "field": list(_fields(table))}
            for table in tables
        ],
    }
    return [json.dumps(metadata, ensure_ascii=False, indent=1).encode()]


def _filled_tables(release: Release) -> list[StoredTable]:
    return [table for table in released_tables(release) if table.size]


def _digest(table: StoredTable) -> str:
    digest = hashlib.sha256()
    for chunk in as_parquet(table):
        digest.update(chunk)
    return digest.hexdigest()


def _fields(table: StoredTable) -> Iterator[dict[str, Any]]:
    for column, type in table.columns.items():
        # Column names that came with the items can hold anything, and an id cannot.
        name = "".join(c if c.isascii() and (c.isalnum() or c in "._-") else f"_{ord(c):x}_" for c in column)
        field = {"@type": "cr:Field", "@id": f"{table.name}/{name}"}
        source = {"fileObject": {"@id": f"{table.name}.parquet"}, "extract": {"column": column}}
        if type in PARTS:
            parts = [
                field
                | {"@id": f"{field['@id']}/{key}", "dataType": DATA_TYPES[part]}
                | {"source": source | {"transform": {"jsonPath": key}}}
                for key, part in PARTS[type].items()
            ]
            yield {**field, "repeated": True, "subField": parts}
        elif type == "texts":
            yield {**field, "repeated": True, "dataType": "sc:Text", "source": source}
        else:
            yield {**field, "dataType": DATA_TYPES[type], "source": source}
