from django.contrib.auth.models import User

from crowd.teams.names import coder_names
from studies.access import study_for
from studies.models import Study
from tests.crowd.teams.coders import arrive, invite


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
