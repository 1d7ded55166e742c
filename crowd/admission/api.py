"""The participant's route for replying to a step."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.admission.actions import StepReply
from crowd.admission.browsers import take_step_in_browser
from studies.answering.api import ParticipantView, Work
from studies.answering.exchange import next_work
from studies.web.api.base import body


class StepView(ParticipantView):
    @extend_schema(request=StepReply, responses=Work)
    def put(self, request: Request, step: str) -> Response:
        """Reply to the current step (warning, consent, questionnaire, training or quiz), and get what follows.

        A reply to any other step, such as a second copy, changes nothing and gives 409.
        """
        take_step_in_browser(self.token, step, body(request, StepReply))
        return Response(next_work(self.token))
