"""A study with something in every table is exported and imported."""

import json

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User

from crowd.models import Listing, Ruling
from standpoint.schedule import do_chores
from standpoint.transfer.format.tables import STAYING, TABLE_OF, TABLES
from studies.models import Browser, Job, Study
from studies.pseudonyms import public_name
from tests.security.conftest import stage  # noqa: F401
from tests.standpoint.transfer import scene
from tests.standpoint.transfer.files import bring, export, listed, rows_in, unzipped
from tests.standpoint.transfer.scene import CODER, MAILED, PATH, REPORTED, SLUG
from tests.studies.erasure.searching import holds
from tests.support.clients import as_csv, ok
from tests.support.in_process import researcher, run_queued_jobs
from tests.support.invariants import assert_places_add_up

pytestmark = pytest.mark.django_db


class Moved:
    """ada's study, and bo's two copies of it: `plain`, and `whole` with the recruitment table."""

    def __init__(self):
        self.ada, self.bo = researcher("ada"), researcher("bo")
        User.objects.filter(username="ada").update(password="pbkdf2$zqxhash")
        self.secrets = scene.fill(self.ada)
        self.files = {"plain": export(self.ada, SLUG), "whole": export(self.ada, SLUG, recruitment=True)}
        for slug, content in self.files.items():
            bring(self.bo, content, slug=slug)
        run_queued_jobs()


@pytest.fixture(scope="module")
def moved(stage):  # noqa: F811
    return Moved()


def without(value, *keys):
    if isinstance(value, dict):
        return {key: without(part, *keys) for key, part in value.items() if key not in keys}
    return [without(part, *keys) for part in value] if isinstance(value, list) else value


def test_every_model_and_field_moves_or_has_a_reason_to_stay():
    own = (config for config in apps.get_app_configs() if not config.name.startswith("django."))
    models = {model for config in own for model in config.get_models(include_auto_created=True)}
    undecided = [model._meta.label for model in models - TABLE_OF.keys() - STAYING.keys()]
    for place, table in enumerate(TABLES):
        fields = {one.name for one in table.model._meta.concrete_fields if one.related_model is not Study}
        undecided += [f"{table.name}.{name}" for name in fields - table.columns.keys() - table.behind.keys()]
        assert fields >= {*table.texts.split(), *table.shapes, *table.behind}, table.name
        assert all(TABLES.index(other) <= place for other in table.references.values()), table.name
    assert not undecided, "List these in standpoint/transfer/format/tables.py."


def test_the_copy_has_every_row_of_the_original(moved):
    first, second = unzipped(moved.files["whole"]), unzipped(export(moved.bo, "whole", recruitment=True))
    on_purpose = {
        "study": {"document"},
        "items": {"given"},
        "rounds": {"state"},
        "enrolments": {"cursor"},
        "quotas": {"taken"},
        "assignments": {"state"},
        "browsers": {"notes"},
        "rulings": {"by"},
        "reviews": {"key"},
        "decisions": {"curator"},
        "model_annotators": {"model", "digest"},
        "orders": {"confirmed_by", "state", "message"},
    }

    def by_place(files, table):
        rows = rows_in(files, table.name)
        for name, other in table.references.items():
            places = {row["id"]: place for place, row in enumerate(rows_in(files, other.name))}
            rows = [row | {name: row[name] and places[row[name]]} for row in rows]
        return [
            {key: row[key] for key in row.keys() - {"id", *on_purpose.get(table.name, ())}} for row in rows
        ]

    for table in TABLES:
        assert rows_in(first, table.name), f"Give tests/standpoint/transfer/scene.py a row in {table.name}."
        assert by_place(second, table) == by_place(first, table), table.name
    assert ok(moved.bo.get("studies/whole/")) == ok(moved.ada.get(PATH)) | {"slug": "whole"}
    assert_places_add_up()


def test_answers_people_and_reports_read_the_same(moved):
    paths = ["items/", "participants/", "withdrawals/", "notes/", "outcomes/", "consent/records/"]
    paths += ["rounds/write/review/", "rounds/label/curation/disputes/", "rounds/label/exercises/"]
    ids = ("id", "assignment", "into")
    for path in paths:
        # Whoever is at work in the original is away in the copy.
        ignored = (*ids, "state") if path == "participants/" else ids
        copy, original = listed(moved.bo, f"studies/whole/{path}"), listed(moved.ada, PATH + path)
        assert without(copy, *ignored) == without(original, *ignored), path
    for round in REPORTED:
        there, here = (moved.bo, f"studies/whole/rounds/{round}/"), (moved.ada, f"{PATH}rounds/{round}/")
        for name in ("answers", "skips"):
            copy, original = (
                without(list(map(json.loads, api.get(f"{path}{name}.jsonl").iter_lines())), "assignment")
                for api, path in (there, here)
            )
            assert copy == original, (round, name)
        copy, original = (
            without(
                ok(api.get(f"{path}report/")), "computed", "answers_stamp", "id", "model", "study", "state"
            )
            for api, path in (there, here)
        )
        assert copy == original, round


@pytest.mark.parametrize("slug", ["plain", "whole"])
def test_releases_keep_their_bytes_and_a_new_one_has_the_same_figures(moved, slug):
    there = f"studies/{slug}/"
    assert listed(moved.bo, f"{there}releases/") == listed(moved.ada, f"{PATH}releases/")
    assert ok(moved.bo.get(f"{there}releases/1/"))["amended"]
    assert moved.bo.get(f"{there}releases/2/release.zip").status_code == 410
    files = []
    for api, path in ((moved.bo, there), (moved.ada, PATH)):
        number = api.result(api.post(f"{path}releases/1/successor/"))["number"]
        files.append([api.get(f"{path}releases/{n}/release.zip").content for n in (1, number)])
    assert files[0][0] == files[1][0]
    copy, original = (unzipped(new) for _, new in files)
    differing = {
        name for name in original if copy[name].replace(f'"{slug}"'.encode(), b'"lanes"') != original[name]
    }
    assert differing == {"README.md", "SHA256SUMS"}


def test_hidden_names_change_no_figure_of_a_report(moved):
    copy, original = (
        ok(api.get(f"{path}rounds/coded/report/"))
        for api, path in ((moved.bo, "studies/plain/"), (moved.ada, PATH))
    )
    assert copy["counts"] == original["counts"]
    for name, figure in original["measures"].items():
        assert copy["measures"][name] == pytest.approx(figure), name


def test_the_file_names_nobody_unless_asked_and_never_holds_a_secret(moved):
    token = moved.ada.headers["Authorization"].split()[1]
    never = [*moved.secrets, token, str(settings.SECRET_KEY), "zqxhash", scene.LEAVER, scene.REMOVED]
    assert [(slug, word) for slug, file in moved.files.items() for word in never if holds(file, word)] == []
    assert [name for name, data in unzipped(moved.files["plain"]).items() if holds(data, scene.WHO)] == []
    assert all(holds(moved.files["whole"], word) for word in (CODER, f"Invited {scene.WHO}", f"{scene.WHO}0"))


def test_a_release_made_with_names_keeps_them_and_the_export_says_so(moved):
    moved.ada.result(moved.ada.post(f"{PATH}releases/", json={"names": True, "rounds": ["coded"]}))
    note = moved.ada.result(moved.ada.post(f"{PATH}exports/"))["notes"][0]
    assert note.startswith("Release 3 was made with names")

    slug, name = bring(moved.bo, export(moved.ada, SLUG)), public_name(Study.objects.get(slug=SLUG), CODER)
    ok(moved.bo.post(f"studies/{slug}/participants/{name}/withdraw/", json={"confirm": name}))
    assert not holds(moved.bo.get(f"studies/{slug}/releases/3/release.zip").content, CODER)


def test_imported_annotators_keep_their_pseudonyms_through_two_moves(moved):
    slug = bring(moved.bo, export(moved.bo, "plain"))
    asked = {"json": {"annotator": MAILED}}
    known = ok(moved.ada.post(f"{PATH}uploads/pseudonym/", **asked))
    assert ok(moved.bo.post(f"studies/{slug}/uploads/pseudonym/", **asked)) == known

    files = {"file": ("more.csv", as_csv(scene.mailed(["new-1", "new-2"])))}
    upload = ok(
        moved.bo.post(f"studies/{slug}/uploads/", files=files, data={"choices": '{"add_to": "mailed"}'})
    )
    moved.bo.result(moved.bo.post(f"studies/{slug}/uploads/{upload['id']}/import/"))
    assert Study.objects.get(slug=slug).rounds.get(slug="mailed").enrolments.count() == 2


def test_ids_inside_json_lead_to_the_copys_own_rows(moved):
    study = Study.objects.get(slug="plain")
    assert study.uploads.filter(pk=study.items.get(key="bare").given["upload"]).exists()
    browsers = Browser.objects.filter(participant__study=study)
    notes = browsers[0].participant.enrolments.get().notes.values_list("pk", flat=True)
    assert sorted(pk for browser in browsers for pk in browser.notes) == sorted(notes) != []


def test_the_copy_takes_over_nobody_and_spends_nothing(moved):
    study, original = Study.objects.get(slug="whole"), Study.objects.get(slug=SLUG)
    states = dict(study.rounds.values_list("slug", "state"))
    assert (states["label"], states["vote"], states["later"]) == ("paused", "closed", "draft")
    assert original.rounds.get(slug="label").state == "open"
    codes = [*study.rounds.values_list("join_code"), *study.recruits.values_list("secret")]
    assert not {code for (code,) in codes} & set(moved.secrets)
    assert (study.listing.sealed_token, study.listing.remote_id) == ("", "abc")
    assert sorted(study.orders.values_list("state", flat=True)) == ["done", "unknown"]
    assert not Listing.objects.filter(study__slug="plain").exists()
    assert not study.trained_models.exists()
    do_chores()
    assert {job.task for job in Job.objects.filter(study=study)} == {"import_study", "write_report"}


def test_a_recruit_resumes_in_the_copy_as_who_they_were(moved):
    pseudonym = Study.objects.get(slug=SLUG).recruits.get(identifier=f"{scene.WHO}0").participant.pseudonym
    link = {"PROLIFIC_PID": f"{scene.WHO}0", "SESSION_ID": f"s{scene.WHO}0"}
    assert moved.bo.open("whole", "label").join(**link).pseudonym == pseudonym


def test_the_importer_is_the_only_member_and_nobody_here_made_its_decisions(moved):
    study = Study.objects.get(slug="plain")
    assert list(study.memberships.values_list("user__username", "role")) == [("bo", "owner")]
    assert moved.ada.get("studies/plain/").status_code == 404
    [decision] = listed(moved.bo, "studies/plain/rounds/label/curation/decisions/")
    authors = {(one.by.username, one.by.is_active) for one in Ruling.objects.filter(participant__study=study)}
    assert (decision["curator"], authors) == ("ada (imported)", {("ada (imported)", False)})
    assert [(one["researcher"], one["summary"]) for one in listed(moved.bo, "studies/plain/audit/")] == [
        ("bo", "Import the study")
    ]
    logged = [one["details"] for one in listed(moved.ada, f"{PATH}audit/")[:2]]
    assert (logged[0]["file"], logged[1]["recruitment"]) == ("lanes-study-with-recruitment.zip", "True")


def test_a_model_is_trained_again_from_the_release_that_moved(moved):
    options = {"release": 1, "round": "coded", "model": "maxent", "evaluation": {"folds": 2}}
    copy, original = (
        api.result(api.post(f"{path}models/", json=options))["score"]
        for api, path in ((moved.bo, "studies/plain/"), (moved.ada, PATH))
    )
    assert copy == original
