from itertools import product

from django.contrib.auth.models import User
from django.urls import reverse

from crowd.teams.names import coder_names
from studies.access import study_for
from studies.models import Study
from tests.crowd.teams.coders import Crew, arrive, invite
from tests.security.routes import CALLS
from tests.studies.erasure.searching import holds
from tests.support.clients import ok
from tests.support.in_process import run_queued_jobs


def names_for(member, study):
    return coder_names(study_for(User.objects.get(username=member), study))


def test_owners_and_curators_get_the_names_of_invitees_alone(api, signed_in):
    round = api.launch()
    anna = arrive(round, invite(api, round.study, "Anna", "Ben")["Anna"])
    paid = round.join(PROLIFIC_PID="5f0c1e2d3a4b5c6d7e8f9a0b")
    signed_in("cy", curator=round.study)
    signed_in("vic", viewer=round.study)
    assert names_for("ada", round.study) == names_for("cy", round.study) == {anna.pseudonym: "Anna"}
    assert names_for("ada", round.study)[paid.pseudonym] == paid.pseudonym
    assert names_for("vic", round.study) == coder_names(Study.objects.get(slug=round.study)) == {}


def test_namesakes_stay_apart(api):
    round = api.launch()
    Study.objects.get(slug=round.study).participants.create(pseudonym="Ben", digest="imported")
    people = {
        name: arrive(round, row) for name, row in invite(api, round.study, "Anna", "anna", "Ben").items()
    }
    assert names_for("ada", round.study) == {
        one.pseudonym: f"{name} ({one.pseudonym})" for name, one in people.items()
    }


NAME = "Zoë <Quimby>"
NAMING = {
    *("participants", "participant", "notes", "item", "skips", "comments", "curate", "team"),
    *("report", "report-table", "report-picture"),
    *("api:participants", "api:participant", "api:notes", "api:item-answers", "api:curated-item", "api:team"),
}


def routes_naming(client, crew, roles):
    """The routes whose reply to this member holds the name, in whatever archive."""
    files = ok(crew.api.get(f"studies/{crew.study}/releases/1/files/"))
    parts = {
        "study": [crew.study],
        "round": ["main"],
        "participant": [crew[NAME].pseudonym],
        "table": ["pairwise"],
        "chart": ["pairwise"],
        "suffix": ["csv", "svg"],
        "name": [file["name"] for file in files["results"]],
        "job": [job["id"] for job in ok(crew.api.get(f"studies/{crew.study}/jobs/"))["results"]],
    }
    found = set()
    for call in CALLS:
        if call.method == "GET" and call.least in roles:
            query = {"id": crew[NAME].pseudonym if call.name == "participant" else "i1", "item": "i1"}
            for values in product(*(parts.get(part, [1]) for part in call.parts)):
                reply = client.get(
                    reverse(call.name, kwargs=dict(zip(call.parts, values, strict=True))), query
                )
                if holds(content := reply.getvalue(), "Quimby"):
                    found.add(call.name)
                    assert "Content-Disposition" not in reply, f"{call} is a download"
                assert "html" not in reply.get("Content-Type", "") or not holds(content, "<Quimby>")
    return found


def test_names_are_on_pages_for_owners_and_curators_and_nowhere_else(api, signed_in):
    crew = Crew(api, [NAME, "Ben", "Cleo"], items=6, judgments_per_unit=3, order="listed")
    ok(crew[NAME].answer(crew[NAME].held()[0], skip="Unclear"))
    ok(crew[NAME].post("work/notes/", json={"text": "A remark"}))
    crew[NAME].work({"stance": "against"})
    crew.finish(["Ben"])
    crew["Cleo"].work(lambda one: {"stance": "favor" if one["items"][0]["id"] < "i3" else "against"})
    api.result(api.post(f"{crew.round.path}report/"))
    api.result(api.post(f"studies/{crew.study}/releases/", json={"names": True, "free_text": True}))
    api.result(api.post(f"studies/{crew.study}/exports/"))
    ada, cy = signed_in("ada"), signed_in("cy", curator=crew.study)
    vic = signed_in("vic", viewer=crew.study)

    assert routes_naming(vic, crew, ["viewer"]) == set()
    assert routes_naming(cy, crew, ["viewer", "curator"]) >= NAMING
    assert not holds(ada.get(f"/api/v1/{crew.round.path}report/").getvalue(), "Quimby")
    assert routes_naming(ada, crew, ["owner"]) == {"recruits", "api:recruits"}

    people, table = (
        f"/api/v1/studies/{crew.study}/participants/",
        f"/{crew.round.path}report/tables/annotators/",
    )
    assert [one["name"] for one in cy.get(people, {"q": "zoe"}).json()["results"]] == [NAME]
    assert vic.get(people, {"q": "zoe"}).json()["results"] == []
    assert len(cy.get(table, {"search": "quimby"}).context["page"]) == 1
    assert len(vic.get(table, {"search": "quimby"}).context["page"]) == 0

    ok(crew[NAME].post("work/withdraw/"))
    run_queued_jobs()
    assert NAME not in str(crew.team())
    assert not holds(ada.get(f"/{crew.round.path}report/").content, "Quimby")
