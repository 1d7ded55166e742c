from tests.standpoint.transfer.files import export
from tests.studies.erasure.searching import holds
from tests.support.clients import ok


def test_attributes_that_name_people_move_only_on_request(api, data):
    round = api.launch()
    for number in range(4):
        known = {
            "full_name": f"Gesa Zqx{number}",
            "reach": f"Me <zqx{number}@example.org>",
            "party_name": "Green",
        }
        round.join(**known, age=str(30 + number))
    started = api.post(f"studies/{round.study}/exports/")
    left_out, kept = api.result(started)["notes"]
    file = api.get(f"studies/{round.study}/exports/{ok(started)['id']}/study.zip").content
    assert left_out.endswith("left out: full_name.") and "age, party_name" in kept
    assert (holds(file, "zqx"), holds(file, "Green")) == (False, True)
    assert holds(export(api, round.study, recruitment=True), "Gesa Zqx0")
