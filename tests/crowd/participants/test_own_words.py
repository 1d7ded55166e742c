"""Pages speak of questions, answers and rounds in the researcher's words, never by the keys that store them."""

import re

from django.utils.html import strip_tags

from tests.crowd.admission.test_way_in import launch
from tests.support.clients import ok
from tests.support.in_process import run_queued_jobs

GENDER = {
    "key": "q_gender",
    "type": "choice",
    "text": "What is your gender?",
    "options": [
        {"key": "opt_w", "name": "Woman"},
        {"key": "opt_m", "name": "Man"},
        {"key": "opt_n", "name": "Else"},
    ],
}
CHECK = {"texts": "Please choose “{answer}”.", "expected": {"stance": "opt_c"}, "attention": True}
ROUND = {
    "title": "First look",
    "settings": {"labels": [{"key": "opt_p", "name": "Pro"}, {"key": "opt_c", "name": "Contra"}]},
    "quota": {"attribute": "q_gender", "counts": {"opt_w": 1, "opt_m": 2}},
    "checks": {"units": [CHECK]},
    "quality": {"max_attention_failed": 0},
}
STUDY = {"questionnaire": [GENDER], "screening": [{"attribute": "q_gender", "allow": ["opt_w", "opt_m"]}]}


def enter(round, answer):
    person = round.join()
    ok(person.put("work/steps/questionnaire/", json={"value": {"q_gender": answer}}))
    return person


def read(browser, path):
    page = browser.get(path).text
    return " ".join(
        strip_tags(page[page.index("<main") :].replace("<br>", " ").replace("</td>", " ")).split()
    )


def test_no_page_shows_a_key(api, signed_in):
    round, ada = launch(api, ROUND, **STUDY), signed_in("ada")
    (woman := enter(round, "opt_w")).work({"stance": "opt_p"})
    enter(round, "opt_m").work({"stance": "opt_c"})
    enter(round, "opt_n")
    home = f"/studies/{round.study}/"
    ok(round.act("copy"))
    run_queued_jobs()
    copy = ok(api.get(f"studies/{round.study}/"))["rounds"][-1]["slug"]
    for path, words in {
        home: "The group “Man” of “What is your gender?” is short",
        f"/{round.path}": "What is your gender? Man: 2 Woman: 1",
        f"{home}rounds/{copy}/": "Copy ofFirst look",
        f"{home}recruitment/": "What is your gender? Woman or Man",
        f"{home}participants/": "What is your gender? Woman",
        f"{home}participants/one/?id={woman.pseudonym}": "Please choose “Contra”. Contra Pro",
    }.items():
        text = read(ada, path)
        assert words in text and not re.search("q_gender|opt_", text), text
    assert "requirement on “What is your gender?”" in api.get(f"studies/{round.study}/outcomes/").text


def test_an_exclusion_by_hand_is_not_put_down_to_a_limit(api, signed_in):
    round, ada = launch(api, ROUND, **STUDY), signed_in("ada")
    (person := enter(round, "opt_w")).work({"stance": "opt_p"})
    home, path = f"/studies/{round.study}/", f"studies/{round.study}/participants/{person.pseudonym}/"
    assert "whom a limit excluded lately: 1" in read(ada, home)
    ok(api.post(f"{path}reinstate/"))
    ok(api.post(f"{path}exclude/", json={"reason": "A bot"}))
    assert "whom a limit excluded" not in read(ada, home)
