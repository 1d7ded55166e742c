"""A round's Team tab."""

from functools import cached_property
from typing import Any

from django.template.defaultfilters import pluralize

from agreement.display.words import interval, written
from crowd.teams import actions
from crowd.teams.roster import SWITCHED_OFF, why_no_allotting
from crowd.teams.tasks import keep_shared, pending_job
from planning.team.forms import CoderForm, GiveForm, MoveForm, QuestionForm
from planning.team.queries import AgreementFigure, TeamStanding, team_standing
from studies.documents.reading import validated
from studies.errors import Conflict
from studies.models import Job
from studies.web.forms import cleaned
from studies.web.pages import Page, action

STATES = {
    "invited": ("Not begun", ""),
    "finished": ("Finished", "success"),
    "recalled": ("Has new work", "accent"),
    "revoked": ("Revoked", "danger"),
    "excluded": ("Excluded", "danger"),
    "off": ("Off this round", ""),
    "left": ("Has left", ""),
}


class TeamPage(Page):
    template_name = "planning/team/team.html"

    @cached_property
    def team(self) -> TeamStanding:
        keep_shared(self.round)
        return team_standing(self.round, cleaned(QuestionForm(self.request.GET))["question"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        team = self.team
        names = {one.coder: one.name for one in team.coders}
        return {
            "team": team,
            "coders": [
                (one, STATES.get(one.state), _in_words(one.agreement, "share")) for one in team.coders
            ],
            "pairs": [
                (names[pair.first], names[pair.second], pair, _in_words(pair.kappa, "number"))
                for pair in team.pairs
            ],
            "job": pending_job(self.round),
            "switched_off": team.why_not == SWITCHED_OFF,
            "may_give": not why_no_allotting(self.round) and any(one.takes_work for one in team.coders),
            "of_sets": any(
                one.key == team.question and one.shape.traits.is_set for one in self.round.variables
            ),
            "compares": not self.round.kind.shape.traits.is_own_view,
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        if name not in ("give", "move"):
            return {}
        return {"coders": [one for one in self.team.coders if one.takes_work]}

    @action("give", GiveForm, log="Give items to a coder")
    def give(self, coder: int, items: str) -> None:
        wanted = {"coder": coder, "items": [line for line in items.splitlines() if line.strip()]}
        if result := _result(actions.give_items(self.round, validated(actions.Gift, wanted))):
            notes = {
                "added": "Judgments added, since no place was left",
                "done_already": "Units that they had done already",
                "not_in_round": "Items that are not in this round",
            }
            more = "".join(f" {words}: {result[key]:,}." for key, words in notes.items() if result[key])
            self.say(f"Gave {result['given']:,} unit{pluralize(result['given'])}.{more}")

    @action("move", MoveForm, log="Move a coder's unfinished work")
    def move(self, **wanted: Any) -> None:
        if result := _result(actions.move_work(self.round, validated(actions.Handover, wanted))):
            said = f"Moved {result['moved']:,} unit{pluralize(result['moved'])}."
            if result["kept"] and result["moved"] != wanted["units"]:
                said += f" The other {result['kept']:,} could not be moved, since nobody gets a unit twice."
            self.say(said)

    @action("take_off", CoderForm, log="Take a coder off the round")
    @action("put_back", CoderForm, log="Put a coder back on the round")
    def attend(self, coder: int) -> None:
        actions.set_off_round(self.round, coder, off=self.posted == "take_off")

    @action("share", log="Share the work out among the invited coders")
    @action("first_come", log="Let the work go to whoever asks first")
    def share(self) -> None:
        actions.set_sharing(self.round, shared=self.posted == "share")


def _result(job: Job) -> dict[str, Any] | None:
    """None while a large round's job is at work, which the page shows."""
    if job.state == Job.State.FAILED:
        raise Conflict(job.error)
    return job.result


def _in_words(estimate: AgreementFigure | None, style: str) -> tuple[str, str] | None:
    if estimate is None:
        return None
    return (written(estimate.value, style), interval(estimate.low, estimate.high, style, None))
