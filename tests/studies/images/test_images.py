import re
import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies.models import Item, ItemImage, Study, Upload
from tests.gold.made import release, vote
from tests.standpoint.transfer.files import bring, export
from tests.studies.images.made import BLUE, GREEN, RED, codes, colour_of, colours, drawn, send_images, zipped
from tests.support.clients import as_csv, ok, refusal
from tests.support.in_process import run_queued_jobs

MAIN = {"slug": "main", "kind": "stance"}
ROWS = [
    {"id": "a", "text": "First", "image": "a.png"},
    {"id": "b", "text": "", "image": "b.png"},
    {"id": "c", "text": "Third", "image": ""},
    {"id": "d", "text": "Fourth", "image": "a.png"},
]
FILES = {"a.png": drawn(RED), "b.png": drawn(GREEN)}
COLOURS = {"a": RED, "b": GREEN, "d": RED}


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def pictured(api, rows=ROWS, files=FILES, **round):
    study = api.create(MAIN | round, items=rows)
    api.result(send_images(api, study, files))
    return study


def fetch(person, screen, code=None):
    return person.get(f"work/assignments/{screen['id']}/images/{code or screen['items'][0]['image']['code']}")


def test_an_archive_as_people_make_it(api):
    names = ["Café.JPG", "cats/1.png", "dogs\\1.png", "C:\\Users\\ann\\my dog.png", "photos/über.png"]
    files = {
        unicodedata.normalize("NFD", "export/café.jpg"): drawn(RED, format="JPEG"),
        "__MACOSX/export/._café.jpg": b"litter",
        "export/.DS_Store": b"litter",
        "export/cats/1.png": drawn(GREEN),
        "export/dogs/1.png": drawn(BLUE),
        "my dog.png": drawn(GREEN),
        "photos/XXber.png": drawn(BLUE),
        "spare.png": drawn(),
    }
    study = api.create(MAIN, items=[{"id": n, "text": "Hm", "image": name} for n, name in enumerate(names)])
    # UTF-8 that is not flagged as such.
    result = api.result(send_images(api, study, zipped(files).replace(b"XXber", "über".encode())))
    assert result == {"images": 5, "warnings": ["Images that no item was waiting for were left out: 1."]}
    assert list(colours(api, study).values()) == [RED, GREEN, BLUE, GREEN, BLUE]
    assert Upload.objects.count() == 1


def test_missing_and_damaged_images_are_refused_by_item_and_the_others_kept(api):
    rows = [*ROWS, {"id": "e", "text": "Hm", "image": "e.png"}, {"id": "f", "text": "Hm", "image": "f.png"}]
    study = api.create(MAIN, items=rows)
    opening = f"studies/{study}/rounds/main/open/"
    assert "“a.png” of the item “a” is missing, as are those of 4 more" in refusal(api.post(opening), 400)
    files = {"a.png": drawn(), "b.png": drawn()[:50], "x/f.png": drawn(RED), "y/f.png": drawn(BLUE)}
    error = api.wait(send_images(api, study, files))["error"]
    assert "“b.png” of the item “b” is damaged" in error
    assert "“e.png” of the item “e” is missing from images.zip" in error
    assert "of the item “f” could be “x/f.png” or “y/f.png”" in error
    assert colours(api, study) == {"a": RED, "d": RED}
    assert "the item “b”" in refusal(api.post(opening), 400)
    api.result(send_images(api, study, dict.fromkeys(["a.png", "b.png", "e.png", "f.png"], drawn(BLUE))))
    assert set(colours(api, study).values()) == {BLUE}
    assert ItemImage.objects.count() == 4

    round = api.open(study, "main")
    assert "cannot be replaced" in api.wait(send_images(api, study, FILES))["error"]
    api.result(api.upload(study, [{"id": "late", "text": "Late", "image": "late.png"}]))
    assert "the item “late” is missing" in refusal(round.act("add-items"), 400)
    assert "no ZIP archive" in refusal(send_images(api, study, drawn()), 400)
    assert "holds no images" in refusal(send_images(api, study, {"a.txt": b"a"}), 400)


def test_an_archive_with_its_table_is_imported_whole_or_not_at_all_and_can_be_undone(api, signed_in):
    study, table = api.create(MAIN), {"set/items.csv": as_csv(ROWS)}
    damaged = api.wait(api.upload(study, zipped(table | FILES | {"b.png": b"?"}), "set.zip"))
    assert "the item “b” is damaged" in damaged["error"]
    assert not Item.objects.exists() and not ItemImage.objects.exists()

    def drop(files):
        file = SimpleUploadedFile("set.zip", zipped(files))
        return ada.post(f"/studies/{study}/items/", {"action": "upload", "file": file}, follow=True)

    ada = signed_in("ada")
    assert "of the item “b” is missing from set.zip" in drop(table | {"a.png": drawn()}).text
    assert "4 items, 3 with an image" in drop(table | FILES).text
    path = f"studies/{study}/uploads/{Upload.objects.first().pk}/"
    assert api.result(api.post(path + "import/"))["images"] == 3
    assert colours(api, study) == COLOURS
    assert "only an id" not in ada.get(f"/studies/{study}/items/").text
    assert "duplicate id “b”" in refusal(api.upload(study, [{"id": "b", "text": "Other"}]), 400)
    api.result(api.post(path + "undo/"))
    assert not ItemImage.objects.exists()

    api.result(api.upload(study, [{"image": "a.png"}, {"image": "b.png"}]))
    assert "2 items are waiting for an image" in ada.get(f"/studies/{study}/items/").text
    drop(table | FILES)
    run_queued_jobs()
    assert "2 images added" in ada.get(f"/studies/{study}/items/").text


def test_only_members_and_those_who_were_given_the_item_get_its_image(api, signed_in, researcher_named):
    rows = [{"id": f"i{n}", "text": "", "image": f"{n}.png"} for n in range(8)]
    study = pictured(api, rows, {f"{n}.png": drawn(BLUE) for n in range(8)}, judgments_per_unit=1)
    round, code = api.open(study, "main"), codes(api, study)
    person, other = round.join(), round.join()
    screen = person.held()[0]
    assert screen["items"] == [
        {"id": "i0", "text": "", "image": {"code": code["i0"], "width": 60, "height": 40}}
    ]
    ok(person.answer(screen, {"stance": "favor"}))
    image = fetch(person, screen)
    assert colour_of(image.content) == BLUE
    assert (image.headers["Content-Type"], image.headers["Cache-Control"]) == ("image/webp", "no-store")
    assert fetch(person, screen, code["i7"]).status_code == 404
    assert fetch(person, {"id": 0}, code["i0"]).status_code == 404
    assert fetch(other, screen).status_code == 404
    assert fetch(round.visitor(), screen).status_code == 401
    path, viewer = f"studies/{study}/items/images/{code['i0']}", signed_in("vic", viewer=study)
    assert researcher_named("eve").get(path).status_code == 404
    assert viewer.get(f"/{path}").content == image.content
    assert f"/{path}" in viewer.get(f"/studies/{study}/items/one/?id=i0").text
    assert f"/{path}" in viewer.get(f"/{round.path}curate/?item=i0").text


def test_exercises_show_their_images_and_a_written_check_borrows_one(api):
    example = {"items": ["b"], "expected": {"stance": "favor"}}
    person = api.open(pictured(api, training=[example]), "main").join()
    assert colour_of(fetch(person, person.next()["step"]["assignment"]).content) == GREEN

    checks = {"share": 0.5, "units": [{"texts": ["A check"], "expected": {"stance": "favor"}}]}
    rows = [{"id": n, "text": "Hm", "image": "a.png", "headline": f"News {n}"} for n in range(6)]
    person, seen = api.open(pictured(api, rows, checks=checks, show=["headline"]), "main").join(), []
    person.work(lambda screen: seen.append(screen) or {"stance": "favor"})
    assert {tuple(sorted(screen["items"][0])) for screen in seen} == {("context", "id", "image", "text")}
    check = next(screen for screen in seen if screen["items"][0]["text"] == "A check")
    assert colour_of(fetch(person, check).content) == RED


def test_images_move_with_their_study_and_go_with_their_items(api, researcher_named):
    study = pictured(api)
    bring(bo := researcher_named("bo"), export(api, study), slug="moved")
    assert colours(bo, "moved") == COLOURS
    stored = ItemImage.objects.filter(study__slug=study)
    ok(api.post(f"studies/{study}/items/remove/", json={"ids": ["a", "b"]}))
    assert (colours(api, study), stored.count()) == ({"d": RED}, 1)
    assert not Item.objects.exclude(removed=None).exclude(image="", image_file__isnull=True)
    assert api.delete(f"studies/{study}/", params={"confirm": study}).status_code == 204
    run_queued_jobs()
    assert {image.study.slug for image in ItemImage.objects.all()} == {"moved"}


def test_a_release_names_the_images_and_says_that_it_lacks_them(api):
    round = api.open(pictured(api), "main")
    vote(round, ["favor"] * 4, ["favor"] * 4)
    released = release(round)
    assert released.column("item:image") == {row["id"]: row["image"] for row in ROWS}
    assert (
        "items with an image 3. The images are not part of this release."
        in released.file("README.md").decode()
    )
    assert "item:image" not in release(round, texts=False).rows()[0]
    ok(api.post(f"studies/{round.study}/items/remove/", json={"ids": ["b"]}))
    run_queued_jobs()
    assert released.column("item:image")["b"] == ""


def test_an_ordinary_column_called_image_stays_one(api):
    rows = [{"id": "a", "text": "Hm", "image": "https://example.org/a.png"}]
    study = api.create(MAIN, items=rows)
    api.result(api.upload(study, [{"id": "b", "text": "Hm, hm", "image": "b.png"}]))
    assert [item.columns["image"] for item in Study.objects.get(slug=study).items] == [
        rows[0]["image"],
        "b.png",
    ]
    assert [screen["items"][0].keys() for screen in api.open(study, "main").join().held()] == [
        {"id", "text"}
    ] * 2


def test_preparing_the_texts_keeps_items_that_are_an_image_alone(api):
    rows = [*ROWS, {"id": "e", "text": "", "image": "e.png"}]
    choices = '{"prepare": {"replace_links": true, "length": {"outliers": true}, "near_duplicates": {"keep": "first"}}}'
    path = f"studies/{api.create(MAIN)}/uploads/"
    upload = ok(api.post(path, files={"file": ("items.csv", as_csv(rows))}, data={"choices": choices}))
    assert upload["preview"]["counts"]["items"] == 5


def test_the_items_page_reloads_when_only_some_images_were_taken(api, signed_in):
    study, ada = api.create(MAIN, items=ROWS), signed_in("ada")
    archive = SimpleUploadedFile("some.zip", zipped({"a.png": drawn(RED)}))
    page = ada.post(f"/studies/{study}/items/", {"action": "upload", "file": archive}, follow=True).text
    polled = re.search(r'hx-get="([^"]+)" hx-trigger="every', page)[1]
    assert f'hx-get="{polled}"' in ada.get(polled).text
    run_queued_jobs()
    assert ada.get(polled).headers["HX-Refresh"] == "true"
    page = ada.get(f"/studies/{study}/items/").text
    assert "“b.png” of the item “b” is missing" in page
    assert page.count("Image missing") == 1


def test_the_preview_points_out_images_in_a_column_of_another_name(api, signed_in):
    study = api.create(MAIN, items=1)
    table = SimpleUploadedFile("posts.csv", b"id,text,Foto\na,First,IMG_1.JPG\nb,Second,\n")
    page = signed_in("ada").post(f"/studies/{study}/items/", {"action": "upload", "file": table}, follow=True)
    assert "The column “Foto” seems to name images" in page.text
