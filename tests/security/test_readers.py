"""Damaged files are read or refused, and nothing else. tests/tables and tests/judgments do this for plain tables."""

import io
import json
import zipfile
from contextlib import suppress
from random import Random

import pytest

from classifiers.errors import refusing
from classifiers.estimators.recipe import Recipe
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from classifiers.files.examples import read_lexicon
from standpoint.backups.archive import unpack_backup
from studies.documents.reading import read_document, validated
from studies.documents.writing import write_yaml
from studies.errors import Refusal
from studies.judgments import read_judgments
from studies.schema.study import StudyDocument
from studies.tables import parse_table
from tests.classifiers.made import stance_rows
from tests.paths import ROOT
from tests.security.spoiling import EXAMPLES, spoiled
from tests.studies.judgments.samples import cas, zipped
from tests.studies.tables.test_properties import damage
from tests.studies.tables.test_writing import as_xlsx

TRIES = 40 * EXAMPLES
YAML_MARKS = [
    b"&a ",
    b"*a ",
    b"!!set ",
    b"? ",
    b"<<: ",
    b'"\\U99999999"',
    b"%YAML 9.9\n---\n",
    b"|9\n",
    b"- ",
]
STARTERS = {path.parent.name: path for path in (ROOT / "examples").glob("*/study.yaml")}


def refusals(read, make):
    """How many of the damaged inputs are refused. Any other exception fails the test."""
    chance, taken = Random(1), 0
    for _ in range(TRIES):
        with suppress(Refusal):
            read(make(chance))
            taken += 1
    return TRIES - taken


def damaged_archive(content, chance):
    """Either one of its files is damaged, under a checksum that fits, or a byte of its own structure is."""
    if chance.random() < 0.5:
        place = -chance.randint(2, min(300, len(content)))
        return content[:place] + chance.randbytes(1) + content[place + 1 :]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(sorted(members))
    return zipped(members | {name: damage(members[name], chance)})


@pytest.fixture
def on_disk(tmp_path):
    def written(content):
        (path := tmp_path / "file").write_bytes(content)
        return path

    return written


def test_study_documents():
    def read(source):
        write_yaml(validated(StudyDocument, read_document(source)))

    def marked(chance):
        text = chance.choice(texts)
        place = text.find(b" ", chance.randrange(len(text))) + 1
        return text[:place] + chance.choice(YAML_MARKS) + text[place:]

    texts = [STARTERS[name].read_bytes() for name in sorted(STARTERS)]
    whole = [validated(StudyDocument, read_document(text)).model_dump(mode="json") for text in texts]
    assert refusals(
        read, lambda chance: marked(chance) if chance.random() < 0.5 else damage(chance.choice(texts), chance)
    )
    assert refusals(read, lambda chance: json.dumps(spoiled(chance.choice(whole), chance)))


def test_workbooks():
    book = as_xlsx(["id", "text"], [{"id": "007", "text": "é🙂"}, {"id": 2, "text": 1.5}])
    assert refusals(lambda data: list(parse_table(data, "a.xlsx").rows()), lambda c: damaged_archive(book, c))


def test_archives_of_judgments(on_disk):
    export = zipped({"t1.xmi": cas().to_xmi(), "TypeSystem.xml": cas().typesystem.to_xml()})
    assert refusals(
        lambda data: read_judgments(on_disk(data), "t1.zip"), lambda c: damaged_archive(export, c)
    )


def test_lexicons(on_disk):
    lexicon = "lemma\tcategory\tweight\ngood\tkind\t0.5\nbad day\trude\t-1e2\né\trude\t3\n".encode()
    assert refusals(lambda data: read_lexicon(on_disk(data)), lambda chance: damage(lexicon, chance))


def test_saved_models(on_disk, tmp_path):
    rows = stance_rows(12)
    save_model(train(rows, Recipe("majority")), folder := tmp_path / "model")
    saved = {path.name: path.read_bytes() for path in folder.iterdir()}

    def read(data):
        with refusing():
            predict(load_model(on_disk(data)), rows)

    about = json.loads(saved["model.json"])
    assert refusals(read, lambda chance: damaged_archive(zipped(saved), chance))
    assert refusals(read, lambda chance: zipped(saved | {"model.json": json.dumps(spoiled(about, chance))}))


def test_backups(on_disk, tmp_path):
    manifest = json.dumps({"format": "standpoint-backup", "format_version": 1})
    backup = zipped({"manifest.json": manifest, "database.sqlite3": "rows", "models/1/model.json": "{}"})
    assert refusals(
        lambda data: unpack_backup(on_disk(data), tmp_path / "unpacked"), lambda c: damaged_archive(backup, c)
    )
