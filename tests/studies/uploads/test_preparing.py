from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.preparation import texts
from studies.preparation.plan import Sample
from studies.preparation.sampling import draw_sample
from studies.preparation.targets import rank_terms
from tests.support.clients import as_csv, ok, refusal

POSTS = [
    {"text": "@ann Bike lanes save lives 🙂 https://example.org/a?b=1. #SemST", "city": "A"},
    {"text": "@bo Bike lanes save lives! 🙂 https://example.org/other #SemST", "city": "A"},
    {"text": "Motorbikes are loud", "city": "A"},
    {"text": "No more #bike lanes in our street", "city": "B"},
    {"text": "#bike #SemST", "city": "B"},
    {"text": "Win a bike, click here", "city": "B"},
]
STEPS = {
    "keywords": {"keep": ["bike"], "drop": ["click here"]},
    "strip_hashtags": ["*"],
    "replace_links": True,
    "replace_users": True,
    "spell_emoji": "en",
    "near_duplicates": {},
}


def test_steps_show_their_effect_and_keep_the_original(desk):
    upload = ok(desk.send(POSTS, prepare=STEPS), 201)
    effects = upload["preview"]["steps"]
    assert [(one["step"], one["changed"], one["dropped"], one["left"]) for one in effects] == [
        ("keywords", 0, 2, 4),
        ("strip_hashtags", 2, 1, 3),
        ("replace_links", 2, 0, 3),
        ("replace_users", 2, 0, 3),
        ("spell_emoji", 2, 0, 3),
        ("near_duplicates", 1, 0, 3),
    ]
    assert effects[0]["examples"][0] == {"id": "3", "before": "Motorbikes are loud", "after": None}
    assert desk.api.result(desk.start(upload))["steps"] == effects
    items = desk.listed("items")
    assert items[0]["text"] == "@user Bike lanes save lives :slightly_smiling_face: [link]."
    assert [item["original"] for item in items] == [POSTS[0]["text"], POSTS[1]["text"], ""]
    assert [(item["id"], item["columns"]["duplicate_group"]) for item in items] == [
        ("1", "1"),
        ("2", "1"),
        ("4", "4"),
    ]
    assert desk.api.get(f"{desk.path}uploads/{upload['id']}/original").content == as_csv(POSTS)
    assert desk.listed("uploads")[0]["choices"]["prepare"]["near_duplicates"] == {
        "similarity": 0.85,
        "keep": "all",
    }

    desk.api.result(desk.api.upload(desk.slug, [{"text": "A later one"}]))
    assert desk.listed("items")[-1]["id"] == "7"


def test_steps_that_cannot_work_say_so(desk):
    assert (
        "No item is left after the step “keywords”"
        in desk.preview(POSTS, prepare={"keywords": {"keep": ["x"]}})["problem"]
    )
    assert "'town'" in desk.preview(POSTS, prepare={"sample": {"size": 2, "by": ["town"]}})["problem"]
    assert "shortest" in refusal(desk.send(POSTS, prepare={"length": {"min": 9, "max": 3}}), 400)


def test_length_outliers_and_strata(desk):
    rows = [
        {"text": "x" * length, "city": "AAB"[n % 3]} for n, length in enumerate([2, *range(60, 90), 3000])
    ]
    plan = {"length": {"outliers": True}, "sample": {"size": 9, "by": ["City"], "seed": 5}}
    assert [one["dropped"] for one in desk.take(rows, prepare=plan)["steps"]] == [2, 21]
    assert Counter(item["columns"]["city"] for item in desk.listed("items")) == {"A": 6, "B": 3}


@pytest.mark.parametrize(
    ("keyword", "found", "not_found"),
    [
        ("bike", "My #Bike!", "bikers"),
        ("#bike", "a#bike", "a bike"),
        ("cycl*", "Cyclists", "recycle"),
        ("bike lane", "bike\n lane", "bike, lane"),
        ("Straße", "STRASSE", "Strassen"),
        ("核电", "我反对核电站", "核"),
        ("c++ (new)", "C++ (new)", "c new"),
    ],
)
def test_keywords(keyword, found, not_found):
    test = texts.keyword_test([keyword])
    assert test(found) and not test(not_found)


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (
            texts.hashtag_stripper(["semst", "#Vote"]),
            "Go #vote now #VOTE #hope #SemST ",
            "Go #vote now #hope",
        ),
        (texts.hashtag_stripper(["*"]), "See https://example.org/#top", None),
        (texts.hashtag_stripper(["*"]), "It is #wrong.\r\n", None),
        (texts.hashtag_stripper(["*"]), "Nein.#Köln#AfD", "Nein."),
        (
            texts.replace_users,
            "RT @ann_1: ask u/some-one or @bo.bsky.social.",
            "RT @user: ask @user or @user.",
        ),
        (texts.replace_users, "Write to ann@example.org, meet @ 5", None),
        (texts.replace_users, "Danke @jürgen! 你好@ann", "Danke @user! 你好@user"),
        (texts.replace_links, "(see www.example.org/a), pic.twitter.com/x1", "(see [link]), [link]"),
        (texts.emoji_speller("de"), "Ja 👍", "Ja :daumen_hoch:"),
    ],
)
def test_rewriting(change, before, after):
    assert change(before) == (after or before)


@given(st.lists(st.sampled_from("aaabbc"), min_size=1, max_size=60), st.integers(1, 70), st.integers(0, 9))
def test_samples_have_their_size_and_their_shares(strata, size, seed):
    sizes, wanted = Counter(strata), min(size, len(strata))
    for allocation in ("proportional", "equal"):
        sample = Sample(size=size, allocation=allocation, seed=seed)
        chosen = draw_sample(strata, sample)
        assert len(set(chosen)) == wanted and chosen == draw_sample(strata, sample)
        drawn = Counter(strata[place] for place in chosen)
        for stratum, count in sizes.items():
            if allocation == "proportional":
                assert abs(drawn[stratum] - count * wanted / len(strata)) < 1
            else:
                assert drawn[stratum] == count or drawn[stratum] >= max(drawn.values()) - 1


def test_dice_is_counted_over_labelled_texts():
    corpus = [
        "the parking fees",
        "Parking fees, parking!",
        "parking and safety",
        "#safety for the kids",
        "safety",
    ]
    found = rank_terms(corpus, ["against", "against", "favor", "favor", ""])
    assert [(one.term, one.texts) for one in found.frequent] == [
        ("parking", 3),
        ("safety", 3),
        ("fees", 2),
        ("parking fees", 2),
    ]
    assert [(one.term, one.dice) for one in found.by_stance["against"]] == [
        ("fees", 1),
        ("parking fees", 1),
        ("parking", 2 * 2 / (3 + 2)),
    ]
    assert [(one.term, one.dice) for one in found.by_stance["favor"]] == [("safety", 1)]


def test_targets_take_stances_from_a_round_or_a_column(desk):
    rows = [
        {"text": f"The {word} {n}", "label": word} for n, word in enumerate(["parking"] * 2 + ["safety"] * 2)
    ]
    desk.take(rows, content="judgments")
    found = ok(desk.api.get(desk.path + "targets/?round=pilot"))
    assert [one["term"] for one in found["by_stance"]["safety"]] == ["safety"]
    assert "Did you mean “pilot”" in refusal(desk.api.get(desk.path + "targets/?round=pilots"), 400)
    desk.take(rows)
    assert ok(desk.api.get(desk.path + "targets/?column=label"))["by_stance"] == found["by_stance"]
