"""Getting a participant through the steps of the way in, over HTTP."""

import time

from tests.support.clients import ok

ECHOED = ("version", "attempt", "number")


def reply_to(annotator, step, **body):
    """The response to one reply to this step."""
    echo = {name: step[name] for name in ECHOED if name in step}
    return annotator.put(f"work/steps/{step['type']}/", json={**echo, **body})


def pass_steps(annotator, decide=None, *, answers=None, until=None, rest=time.sleep):
    """Agree to everything, and return the first reply that is no step, or is a step of the type `until`.

    `answers` are for the questionnaire, where any other question gets a valid answer. `decide`, a value or a
    function of the assignment, answers training and quizzes. `rest` is given the seconds of a break.
    """
    work = annotator.next()
    while work["state"] == "step" and (step := work["step"])["type"] != until:
        if step["type"] == "break":
            rest(step["seconds"])
            work = annotator.next()
            continue
        body = {"agree": True}
        if "questions" in step:
            given = answers or {}
            body = {"value": {q["key"]: given.get(q["key"], any_answer(q)) for q in step["questions"]}}
        elif "assignment" in step and "feedback" not in step:
            body = {"value": decide(step["assignment"]) if callable(decide) else decide}
        work = ok(reply_to(annotator, step, **body))
    return work


def take_part(annotator, decide, **options):
    """Steps and work, in whatever order they come, until the participant has finished or must wait."""
    while (work := pass_steps(annotator, decide, **options))["state"] == "working":
        annotator.work(decide)
    return work


def any_answer(question):
    if question["type"] == "choice":
        return question["options"][0]["key"]
    if question["type"] == "multiple":
        return [option["key"] for option in question["options"] if not option["exclusive"]][: question["min"]]
    if question["type"] == "text":
        return "A simulated answer."[: question["max_length"]]
    return next((end for end in (question["max"], question["min"]) if end is not None), 1)
