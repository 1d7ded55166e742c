"""In the builder, what refers to something else is picked, follows it when it is renamed, and goes with it."""

import re

from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.frontend.building import (
    add_question,
    answer_example,
    field,
    go_to,
    group,
    open_builder,
    previewed,
    retype,
    saved,
)
from tests.support.clients import ok, some_items

LABEL = {"slug": "label", "kind": "stance"}
GENDER = {"key": "gender", "type": "choice", "options": ["female", "male", "other"]}
TONE = {"key": "tone", "type": "choice", "text": "Tone?", "options": ["calm", "angry"]}


def followed(page):
    return page.locator("#followed")


def test_labels_typed_over_a_template_take_their_keys_and_leave_their_definitions(server, live, desktop, axe):
    page, template = desktop, ok(live.get("templates/tweet-stance/"))
    [round] = template["rounds"]
    round["checks"]["units"][1]["texts"] = ["Show that you read this by choosing “Against”."]
    study = live.create(round, items=30)
    open_builder(page, server, study)
    expect(field(page, "Definition").nth(2)).to_have_value("The text gives no clue")
    for box, name in zip(field(page, "Shown as").all(), ["None", "Favor", "Не ясно"], strict=True):
        retype(box, name)
    assert [box.input_value() for box in field(page, "Stored as").all()] == ["none", "favor", "не_ясно"]
    expect(page.get_by_text("still speak of “Against”, which people no longer see")).to_be_visible()
    expect(group(page, "Label 3")).to_contain_text("“The text gives no clue” defined “None”")
    axe(page)
    button(group(page, "Label 3"), "It still applies").click()
    retype(field(page, "Shown as").first, "Favor")
    expect(field(page, "Definition").first).to_have_value("The author supports the target")
    expect(page.get_by_text("both shown as “Favor”")).to_be_visible()
    retype(field(page, "Shown as").nth(1), "Contra")

    [round] = saved(page, live, study)["rounds"]
    assert [(label["key"], label["description"]) for label in round["settings"]["labels"]] == [
        ("favor", "The author supports the target"),
        ("contra", ""),
        ("не_ясно", "The text gives no clue"),
    ]
    assert [check["expected"] for check in round["checks"]["units"]] == [{"stance": "contra"}] * 2
    go_to(page, 1, "Checks and exclusion")
    field(group(page, "Check 2"), "Text 1").last.focus()
    expect(previewed(page)).to_contain_text("by choosing “Contra”.")

    live.open(study, "label")
    page.reload()
    retype(field(page, "Shown as").first, "In favor")
    label = saved(page, live, study)["rounds"][0]["settings"]["labels"][0]
    assert (label["key"], label["description"]) == ("favor", "The author supports the target")


def test_a_quota_and_the_screening_follow_their_question(server, live, desktop, axe):
    page, study = desktop, live.create({**LABEL, "judgments_per_unit": 4}, items=3)
    open_builder(page, server, study, "#rounds.label.quota")
    field(page, "Quotas by group").check()
    assert field(page, "Goes by").locator("option").all_text_contents() == [
        "Choose…",
        "Something that I add to each link",
    ]
    button(page, "Go to the questionnaire").click()
    question = add_question(page, "What is your gender?", "Woman", "Man")
    button(page, "Add requirement").click()
    field(page, "Goes by").select_option(label="What is your gender?")
    for name in ("Woman", "Man"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    go_to(page, 1, "Who sees which items")
    field(page, "Goes by").select_option(label="What is your gender?")
    field(page, "Woman").fill("3")
    expect(field(page, "People per screen")).to_have_value("5")
    axe(page)

    go_to(page, "Study", "Questionnaire and screening")
    retype(field(question, "Question"), "性別は？")
    retype(field(question, "Shown as").first, "Man of the woods")
    expect(page.get_by_role("checkbox", name="Man of the woods")).to_be_checked()
    document = saved(page, live, study)
    quota = {"attribute": "性別は", "counts": {"man_of_the_woods": 3, "man": 2}}
    assert document["rounds"][0]["quota"] == quota
    assert [(rule["attribute"], rule["allow"]) for rule in document["screening"]] == [
        ("性別は", ["man_of_the_woods", "man"])
    ]

    button(page, "Remove question 1").click()
    expect(followed(page)).to_contain_text("The quota of “label” went by this, and was removed too.")
    button(page, "Undo").click()
    assert saved(page, live, study) == document
    button(page, "Remove question 1").click()
    document = saved(page, live, study)
    assert (document["screening"], document["rounds"][0]["quota"]) == ([], None)


def test_an_attribute_in_the_link_takes_a_deliberate_choice(server, live, desktop):
    quota = {"attribute": "panel", "counts": {"a": 1}}
    page, study = desktop, live.create({**LABEL, "quota": quota}, items=3)
    open_builder(page, server, study, "#rounds[0].quota.attribute")
    expect(page.get_by_text("No question asks for this")).to_be_visible()
    field(page, "Goes by").select_option(label="Something that I add to each link")
    retype(field(page, "Its name in the link"), "team")
    document = saved(page, live, study)
    assert document["recruitment"]["link_attributes"] == ["team"]
    assert document["rounds"][0]["quota"] == {**quota, "attribute": "team"}
    assert live.open(study, "label").join(team="a").held()


def test_an_expected_answer_is_given_on_the_screen_and_follows_its_question(server, live, phone, axe):
    page, study = phone, live.create({**LABEL, "settings": {"questions": [TONE]}}, items=3)
    open_builder(page, server, study, "#rounds.label.training")
    button(page, "Add practice screen").click()
    page.keyboard.insert_text("Bikes are a menace.")
    practice = group(page, "Practice screen 1")
    expect(practice).to_contain_text("Practice screen 1 has no expected answer.")
    answer_example(page, practice, "menace", "Against")
    expect(practice.get_by_role("checkbox", name="Tone? “Calm”")).to_be_checked()
    answer_example(page, practice, "menace", "None", "Accept another answer too")
    expect(practice.get_by_role("checkbox", name="Stance: “Against” or “None”")).to_be_checked()
    axe(page)

    field(page, "Question").fill("Mood?")
    field(group(page, "Option 1"), "Shown as").fill("Cool")
    button(page, "Remove label 3").click()
    expect(followed(page)).to_contain_text("Practice screen 1 no longer expects this.")
    expected = saved(page, live, study)["rounds"][0]["training"][0]["expected"]
    assert expected == {"stance": ["against"], "mood": "cool"}
    practice.get_by_role("checkbox", name="Mood? “Cool”").uncheck()
    assert saved(page, live, study)["rounds"][0]["training"][0]["expected"] == {"stance": ["against"]}


def test_a_best_worst_quiz_expects_its_rows_whatever_they_come_to_say(server, live, desktop):
    page, study = desktop, live.create({"slug": "rank", "kind": "bws"}, items=40)
    open_builder(page, server, study, "#rounds.rank.quiz")
    field(page, "Quiz").check()
    screen = group(page, "Quiz screen 1")
    rows = screen.locator("textarea").filter(visible=True)
    for box, text in zip(rows.all(), ["Choose “Worst”", "Choose “Best”", "Three", "Four"], strict=True):
        box.fill(text)
    answer_example(page, screen, "Four")
    expect(screen).to_contain_text("Best: “Choose “Best””")
    for words in ("", ""), ("Mild", "Harsh"):
        rows.nth(0).fill(words[0])
        rows.nth(1).fill(words[1])
    button(screen, "Move text 1 later").click()
    [unit] = saved(page, live, study)["rounds"][0]["quiz"]["units"]
    assert (unit["texts"][:2], unit["expected"]) == (["Harsh", "Mild"], {"best": "Harsh", "worst": "Mild"})

    button(page, "Add quiz screen").click()
    screen = group(page, "Quiz screen 2")
    screen.get_by_text("More", exact=True).click()
    button(screen, "Pick from the study’s items").click()
    for number in (1, 2, 3):
        screen.get_by_role("checkbox", name=f"Text number {number} is").check()
    field(screen, "Search for others").fill("number 39")
    screen.get_by_role("checkbox", name="Text number 39 is").check()
    answer_example(page, screen, "Text number 39")
    expect(button(screen, "Answer it again")).to_be_visible()
    unit = saved(page, live, study)["rounds"][0]["quiz"]["units"][1]
    assert unit["items"] == ["i1", "i2", "i3", "i39"] and {*unit["expected"].values()} < {*unit["items"]}


def test_rounds_and_their_sources_follow_each_other(server, live, desktop, axe):
    write = {"slug": "write", "kind": "elicit", "title": "Write", "settings": {"prompts": ["Parking"]}}
    arms = {"conditions": [{"key": "plain"}, {"key": "defined"}]}
    vote = {"slug": "vote", "kind": "agreement", **arms}
    again = {**vote, "slug": "again", "copy_of": {"round": "vote"}}
    items = [row | {"genre": "ab"[number % 2]} for number, row in enumerate(some_items(6))]
    page, study = desktop, live.create(write, vote, again, items=items)
    open_builder(page, server, study)
    go_to(page, 3, "Who sees which items")
    page.get_by_role("combobox", name="Only these items").first.select_option(
        label="Accepted assertions of “Write”"
    )
    expect(page.get_by_text("No items have come out of “Write” yet").first).to_be_visible()
    go_to(page, 1, "Everything else")
    field(page, "Continue with round").select_option(label="2. vote")
    retype(field(page, "Short name"), "Vote first")
    go_to(page, 2, "Who sees which items", "Everything else")
    page.get_by_role("combobox", name="Only these items").first.select_option(
        label="Values of the column “genre”"
    )
    page.get_by_role("checkbox", name="b", exact=True).check()
    axe(page)
    retype(field(page, "Short name"), "again-not")
    retype(field(group(page, "Condition 2"), "Name"), "С определением")
    first, second, third = saved(page, live, study)["rounds"]
    assert (first["slug"], first["then"], second["items"]) == ("vote-first", "again-not", {"genre": ["b"]})
    assert (third["items"], third["copy_of"]["round"]) == ({"round": ["vote-first"]}, "again-not")
    assert [arm["key"] for arm in third["conditions"]] == ["plain", "с_определением"]

    button(page, "Remove this round").click()
    expect(followed(page)).to_contain_text("“Write” no longer continues with another round.")
    first, last = saved(page, live, study)["rounds"]
    assert (first["then"], last["copy_of"]) == (None, None)
    button(page, "Remove this round").click()
    expect(followed(page)).to_contain_text("“again” took its items from this round.")


def test_only_what_applies_is_shown_and_faults_are_in_plain_words(server, live, desktop):
    page, study = desktop, live.create({"slug": "rank", "kind": "bws"}, items=20, questionnaire=[GENDER])
    open_builder(page, server, study)
    expect(field(page, "Judgments in all").first).to_be_hidden()
    field(page, "Design").select_option(label="Adaptive")
    expect(field(page, "People per screen")).to_be_hidden()
    field(page, "Judgments in all").first.fill("3")
    expect(field(page, "Judgments in all").first).to_have_accessible_description(
        re.compile("already takes 10")
    )
    button(page, "Save").click()
    expect(page.locator("#state")).to_have_text("Saved, with 1 fault to put right before opening")

    go_to(page, "Study", "Recruitment and pay")
    field(page, "Completed").fill("well done!")
    field(page, "Return address").fill("example.org")
    expect(field(page, "Completed")).to_have_accessible_description(re.compile("Use letters, digits"))
    expect(field(page, "Return address")).to_have_accessible_description(re.compile("a whole address"))
    go_to(page, 1)
    button(page, "Go to “Return address”").click()
    expect(field(page, "Return address")).to_be_focused()
    for part in ("Study", 1):
        go_to(page, part)
        words = " ".join(page.locator("#fields, #faults").all_text_contents())
        assert re.findall(r"\b[a-z]+_[a-z_]+|\^\[|YAML|JSON|\bslug", words) == []


def test_an_option_that_was_left_blank_is_not_saved_as_option_3(server, live, desktop):
    page, study = desktop, live.create(LABEL, items=3)
    open_builder(page, server, study)
    question = add_question(page, "What is your gender?", "Woman", "Man")
    button(question, "Add option").click()
    go_to(page, 1)
    button(page, "Save").click()
    expect(page.locator("#faults")).to_contain_text("Nothing was saved.Fill this in, or remove it.")
    button(page.locator("#faults"), "Go to “Shown as”").click()
    expect(field(group(page, "Option 3"), "Shown as")).to_be_focused()
    page.keyboard.insert_text("Neither")
    [asked] = saved(page, live, study)["questionnaire"]
    assert [option["key"] for option in asked["options"]] == ["woman", "man", "neither"]


def test_an_answer_that_decides_about_people_says_so_when_it_is_renamed(server, live, desktop, axe):
    quiz = {"units": [{"texts": "I adore night trains", "expected": {"stance": "favor"}}]}
    adult = {"key": "adult", "type": "choice", "text": "Are you 18?", "options": ["yes", "no"]}
    rules = {"questionnaire": [adult], "screening": [{"attribute": "adult", "allow": ["yes"]}]}
    page, asked = desktop, desktop.get_by_text("Is that still right?").locator("visible=true")
    open_builder(page, server, live.create(LABEL | {"quiz": quiz}, items=3, **rules))
    retype(field(page, "Shown as").nth(1), "Neutral")
    expect(asked).to_have_count(0)
    retype(field(page, "Shown as").first, "Contra")
    expect(asked).to_have_text(re.compile("This was “Favor”.* expects “Contra” for “I adore night trains”"))
    axe(page)
    retype(field(page, "Shown as").first, "Favor")
    expect(asked).to_have_count(0)
    go_to(page, "Study", "Questionnaire and screening")
    retype(field(page, "Shown as").first, "Under 18")
    expect(asked).to_have_text(
        "This was “Yes”. People who answer “Under 18” are let in. Is that still right?"
    )
