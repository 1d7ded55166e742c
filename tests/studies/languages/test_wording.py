"""A round's language and rewordings: what the document takes, and what participants then read."""

import re

import pytest

from planning.rates import reading_seconds
from studies.languages.catalogues import Wording
from studies.languages.tags import checked_tag
from studies.models import Round
from studies.preparation.targets import rank_terms
from studies.preparation.texts import keyword_test
from surveys.review.negation import negations_in, words_of
from tests.support.clients import ok, refusal

FAVOR = {"stance": "favor"}


@pytest.mark.parametrize(
    ("written", "tag", "catalogue", "direction"),
    [
        ("PT-br", "pt-BR", "pt", "ltr"),
        ("ces", "ces", "cs", "ltr"),
        ("de-CH-1996", "de-CH-1996", "de", "ltr"),
        ("ar-eg-u-nu-latn", "ar-EG-u-nu-latn", "ar", "rtl"),
        ("zh-CN", "zh-CN", "zh", "ltr"),
        ("zh-hant", "zh-Hant", "en", "ltr"),
        ("zh-TW", "zh-TW", "en", "ltr"),
        ("ar-Latn", "ar-Latn", "en", "ltr"),
        ("sw", "sw", "en", "ltr"),
        ("he", "he", "en", "rtl"),
        ("pa-PK", "pa-PK", "en", "rtl"),
        ("x-ours", "x-ours", "en", "ltr"),
    ],
)
def test_any_tag_finds_its_words_and_its_direction(written, tag, catalogue, direction):
    wording = Wording(checked_tag(written))
    assert (wording.language, wording.catalogue, wording.direction) == (tag, catalogue, direction)
    assert ("has no words" in wording.origin) == (catalogue == "en")
    assert "3" in wording.say("tooShort", count=3)


@pytest.mark.parametrize(
    ("round", "cause"),
    [
        ({"language": "Czech"}, "Did you mean “cs”?"),
        ({"language": "Deutsch"}, "Did you mean “de”?"),
        ({"language": "cz"}, "Did you mean “cs”?"),
        ({"language": "pt_br"}, "Did you mean “pt-BR”?"),
        ({"language": 'fr"><b>'}, "such as “fr”"),
        ({"language": ""}, "such as “fr”"),
        (
            {"strings": {"skipp": "x"}},
            "rounds[0].strings.skipp: No string is named “skipp”. Did you mean “skip”?",
        ),
        ({"strings": {"Favor": "x"}}, "Did you mean “option.favor”?"),
        ({"strings": {"skip": " "}}, "Write the words"),
        ({"strings": {"skip": ["x"]}}, "Write the words"),
        ({"strings": {"skip": "x" * 2001}}, "2,000 characters"),
        ({"strings": {"count": "{done} of {all}"}}, "has no placeholder {all}. It has {done} and {total}."),
        ({"strings": {"count": "{done} of {total.__class__}"}}, "a brace"),
        ({"strings": {"count": "{done}"}}, "must keep {total}"),
        ({"strings": {"skip": {"other": "x"}}}, "counts nothing"),
        ({"strings": {"unsent": {"few": "{count}", "other": "{count}"}}}, "are: one, other."),
        ({"strings": {"unsent": {"one": "{count}"}}}, "at least “other”"),
    ],
)
def test_a_bad_language_or_rewording_is_refused_with_its_cause(api, round, cause):
    document = {"slug": "s", "rounds": [{"slug": "main", "kind": "stance", **round}]}
    assert cause in refusal(api.post("studies/", json=document), 400)


def test_counts_take_the_language_s_plural_forms_and_numbers_its_decimal_mark():
    def forms(language, *counts):
        return [re.sub(r".*\d\s", "", Wording(language).say("tooShort", count=count)) for count in counts]

    assert forms("ru", 1, 3, 11, 21, 22) == ["символ.", "символа.", "символов.", "символ.", "символа."]
    assert forms("cs", 1, 4, 22) == ["znak.", "znaky.", "znaků."]
    assert forms("pl", 1, 12, 22) == ["znak.", "znaków.", "znaki."]
    assert len(set(forms("ar", 1, 2, 3, 11, 100))) == 5
    own = Wording("he", {"tooShort": {"two": "שניים", "other": "{count}"}})
    assert [own.say("tooShort", count=count) for count in (2, 5)] == ["שניים", "5"]
    assert "1950,5" in Wording("de").say("answerLow", question="x", min=1950.5)


def test_refusals_come_in_the_round_s_words_under_the_same_code(api):
    round = api.launch(language="de", strings={"roundClosed": "Zu spät <b>."})
    person = round.join()
    first = person.held()[0]
    error = ok(person.answer(first, {"stance": "x"}), 400)["error"]
    assert (error["code"], error["message"]) == ("invalid", "„x“ gehört nicht zu den möglichen Antworten.")
    assert refusal(person.answer(first, {"stance": "favor", "x": 1}), 400).startswith("Der Server hat das")
    assert refusal(person.get("work/rounds/other/"), 404) == "Sie sind dieser Runde nicht beigetreten."
    ok(person.answer(first, FAVOR))
    ok(round.act("close"))
    assert refusal(person.answer(first, {"stance": "none"}), 409) == "Zu spät <b>."
    assert "nicht geöffnet" in refusal(round.visitor().post(f"join/{round.code}/", json={}), 409)
    assert "round" in refusal(
        api.get(f"studies/{round.study}/rounds/x/", headers={"Accept-Language": "de"}), 404
    )
    ok(person.post("work/withdraw/"))
    error = ok(person.post("work/next/"), 401)["error"]
    assert (error["code"], "widerrufen" in error["message"]) == ("withdrawn", True)


def test_pages_on_participants_addresses(api, client):
    own = {"notBegun": "<b>Soon</b>"}
    study = api.create({"slug": "main", "kind": "stance", "language": "ar", "strings": own}, items=2)
    code = Round.objects.get(study__slug=study).join_code
    page = client.get(f"/join/{code}/").text
    assert '<html lang="ar" dir="rtl">' in page and "&lt;b&gt;Soon" in page and "رابطك صحيح" in page
    french = {"Accept-Language": "sw, fr-CH;q=0.9, en;q=0.8"}
    for address in ("/join/mistyped/", "/join/mistyped/%00/x"):
        lost = client.get(address, headers=french)
        assert (lost.status_code, '<html lang="fr"' in lost.text, "Introuvable" in lost.text) == (
            404,
            True,
            True,
        )
    assert '<html lang="en"' in client.get("/elsewhere/", headers=french).text


@pytest.mark.parametrize(
    ("language", "state", "words"),
    [("zh-Hant", "advice", "no words in Chinese (Traditional)"), ("pt-BR", "done", "model-translated")],
)
def test_the_launch_checklist_says_where_the_words_come_from(api, language, state, words):
    study = api.create({"slug": "main", "kind": "stance", "language": language}, items=2)
    checklist = ok(api.get(f"studies/{study}/rounds/main/launch/"))["checklist"]
    assert [(one["state"], words in one["text"]) for one in checklist if one["key"] == "language"] == [
        (state, True)
    ]


@pytest.mark.parametrize(
    ("claim", "opposite"),
    [
        ("Les pistes sont sûres", "Les pistes ne sont pas sûres"),
        ("Cyklostezky jsou bezpečné", "Cyklostezky nejsou bezpečné"),
        ("सड़क सुरक्षित है", "सड़क सुरक्षित नहीं है"),
        ("自行车道很安全", "自行车道很不安全"),
    ],
)
def test_an_assertion_is_told_from_its_opposite(claim, opposite):
    vocabulary = {*words_of(claim), *words_of(opposite)}
    counts = [sum(negations_in(word, vocabulary) for word in words_of(text)) for text in (claim, opposite)]
    assert 0 == counts[0] < counts[1]


@pytest.mark.parametrize(
    ("texts", "language", "term"),
    [
        (["यह नीति अच्छी है", "नीति से नुकसान है"], "hi", "नीति"),
        (["この政策はとても良いです", "それは政策の問題です"], "ja", "政策"),
        (["我们认为这个政策很好", "但是新的政策没有作用"], "zh", "政策"),
        (["Это очень хороший закон", "Но закон не для всех"], "ru", "закон"),
    ],
)
def test_targets_are_suggested_in_other_scripts(texts, language, term):
    found = rank_terms(texts, ["", ""])
    assert (found.language, [one.term for one in found.frequent]) == (language, [term])


def test_words_and_reading_times_in_other_scripts():
    assert [keyword_test(["भारत"])(text) for text in ("भारत में", "भारतीय")] == [True, False]
    assert reading_seconds("自行车道很安全") == reading_seconds("Bicycle lanes are safe"[:21])
