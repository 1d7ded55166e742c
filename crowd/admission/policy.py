"""Admission to a study with paid strangers in it: who is let in, which steps they pass, and how they leave."""

from crowd.admission import actions, browsers, outcomes, validation
from crowd.admission.preview import preview_steps, simulate_step
from crowd.coders.screen import coder_screen
from crowd.quality.actions import judge_participant
from crowd.recruitment import arrivals
from crowd.teams.names import coder_names
from crowd.teams.tasks import keep_shared
from studies.answering.admission import Admission


class CrowdAdmission(Admission):
    """Each step applies only if the study's document asks for it."""

    arrive = staticmethod(arrivals.arrive)
    coder_screen = staticmethod(coder_screen)
    admit = staticmethod(arrivals.admit)
    greet = staticmethod(browsers.greet)
    check_set_up = staticmethod(validation.check_set_up)
    check_edit = staticmethod(validation.check_edit)
    way_in = staticmethod(actions.way_in)
    share_work = staticmethod(keep_shared)
    names = staticmethod(coder_names)
    judge = staticmethod(judge_participant)
    reinstated = staticmethod(outcomes.revise_visit)
    way_out = staticmethod(outcomes.leave)
    preview = staticmethod(preview_steps)
    simulate_step = staticmethod(simulate_step)
