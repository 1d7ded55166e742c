"""Finding the answer in a chat completion. Nothing is guessed from prose, or taken from a model's thinking."""

import json
import re
from enum import Enum
from typing import Any, NamedTuple

from classifiers.annotating.prompts import aliased_items, storable
from classifiers.annotating.questions import Asked
from studies.errors import Refusal
from studies.kinds import Value
from studies.kinds.follow_ups import without_hidden
from studies.models import Round

THINKING = "(?:think|thinking|thought|reasoning)"
OPENS = re.compile(rf"<{THINKING}>|\[THINK\]|◁think▷|<\|channel\|>analysis", re.IGNORECASE)
CLOSES = re.compile(rf"</{THINKING}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>", re.IGNORECASE)
FENCED = re.compile(r"```[a-zA-Z]*(.*?)```", re.DOTALL)
LINE_OF_JSON = re.compile(r"^[ \t]*(?=\{)", re.MULTILINE)
REST_OF_LINE = re.compile(r"[ \t\r]*(?:\n|\Z)")
MOST_TRIES = 20
"""Of places in one reply where the answer might begin."""
LONGEST_REFUSAL = 300


class Flaw(Enum):
    """Why a reply is of no use, and what to change. Neither quotes the reply, so a job may keep them."""

    FOREIGN = (
        "The reply is no chat completion.",
        "Ask the operator to check that the endpoint is OpenAI-compatible.",
    )
    REFUSED = (
        "The model refused to answer.",
        "Say in the instructions what the labels are for, or choose another model.",
    )
    FILTERED = (
        "The endpoint's content filter held the reply back.",
        "Ask the operator about the filter, or choose another model.",
    )
    CUT_OFF = (
        "The reply was cut off at its limit of tokens.",
        "Allow more tokens in a reply if the model thinks first, and use structured output if it rambles.",
    )
    THOUGHT_ONLY = (
        "The model thought, and gave no answer after it.",
        "Allow more tokens in a reply, turn structured output off, or choose another model.",
    )
    EMPTY = ("The reply holds no text.", "Turn structured output off, or choose another model.")
    PROSE = (
        "The model's words are no JSON object.",
        "Use structured output if the endpoint takes it, or choose a larger model.",
    )
    SEVERAL = ("The reply holds several different answers.", PROSE[1])
    INVALID = (
        "The answer does not fit the round's questions.",
        "Use structured output, and check that the instructions name the round's own labels.",
    )

    def __init__(self, cause: str, advice: str) -> None:
        self.cause, self.advice = cause, advice


class UnusableReply(Refusal):
    def __init__(self, flaw: Flaw, message: str = "") -> None:
        super().__init__(storable(message or flaw.cause))
        self.flaw = flaw


class Completion(NamedTuple):
    said: str
    model: str
    """As the endpoint names it."""
    finish: str
    refusal: str
    thought: bool
    """Its thinking came apart from what it `said`."""


def open_reply(reply: bytes) -> Completion:
    try:
        completion = json.loads(reply)
        choice = completion["choices"][0]
        message = choice["message"]
        content = message.get("content")
        parts = content if isinstance(content, list) else [content]
        parts = [one if isinstance(one, dict) else {"text": one or ""} for one in parts]
        texts = [one.get("text") or "" for one in parts if one.get("type", "text") in ("text", "output_text")]
        return Completion(
            "".join(texts).strip().removeprefix("\ufeff"),
            storable(str(completion.get("model") or ""))[:200],
            str(choice.get("finish_reason")).lower(),
            " ".join(str(one["refusal"]) for one in (message, *parts) if one.get("refusal")),
            bool(message.get("reasoning_content") or message.get("reasoning"))
            or any(one.get("type") in ("thinking", "reasoning") for one in parts),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnusableReply(Flaw.FOREIGN) from None


def read_value(round: Round, asked: Asked, completion: Completion) -> Value:
    """The answer as the kind validates it, under the items' real ids."""
    shown = aliased_items(asked)
    fields = (round.kind.answer_schema(round.spec.settings, shown) or {}).get("properties", {})
    value = {key: _as_offered(given, fields.get(key, {})) for key, given in object_in(completion).items()}
    try:
        # A model sees every question at once, and often answers one that does not apply. The rest is paid for.
        value = round.kind.validate(round.spec.settings, shown, without_hidden(round.variables, value))
    except Refusal as refusal:
        raise UnusableReply(Flaw.INVALID, str(refusal)) from None
    real = {alias["id"]: item["id"] for alias, item in zip(shown, asked.items, strict=True)}
    return _restored(value, real if len(real) > 1 else {})


def is_usable(round: Round, asked: Asked, reply: bytes) -> bool:
    try:
        read_value(round, asked, open_reply(reply))
    except UnusableReply:
        return False
    return True


def object_in(completion: Completion) -> dict[str, Any]:
    """All that follows the thinking; or, in a finished reply, the one object that is set off from its prose."""
    said = completion.said
    if completion.refusal:
        raise UnusableReply(Flaw.REFUSED, f"The model refused: {completion.refusal[:LONGEST_REFUSAL]}")
    if completion.finish == "content_filter":
        raise UnusableReply(Flaw.FILTERED)
    # Some chat templates open the thinking themselves. The thinking and the answer may both quote a closing tag.
    starts = [0, *(tag.end() for tag in CLOSES.finditer(said))]
    for start in starts[-MOST_TRIES:]:
        if (value := _whole_object(said[start:])) is not None:
            return value
    if completion.finish in ("length", "max_tokens", "model_length"):
        raise UnusableReply(Flaw.CUT_OFF)
    rest = said[starts[-1] :].strip()
    if OPENS.search(rest) or (not rest and (said or completion.thought)):
        raise UnusableReply(Flaw.THOUGHT_ONLY)
    found = _objects_set_off(rest)
    if not found:
        raise UnusableReply(Flaw.PROSE if rest else Flaw.EMPTY)
    if any(one != found[0] for one in found):
        raise UnusableReply(Flaw.SEVERAL)
    return found[0]


def _whole_object(text: str) -> dict[str, Any] | None:
    fenced = FENCED.fullmatch(text.strip())
    try:
        value = json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _objects_set_off(text: str) -> list[dict[str, Any]]:
    """In a code fence, or on lines of their own. One within a sentence may be quoted or rejected there."""
    found = [one for one in map(_whole_object, FENCED.findall(text)) if one is not None]
    outside, end = FENCED.sub("\n", text), 0
    if len(lines := [line.end() for line in LINE_OF_JSON.finditer(outside)]) > MOST_TRIES:
        return []
    for start in lines:
        if start >= end:
            try:
                value, end = json.JSONDecoder().raw_decode(outside, start)
            except (ValueError, RecursionError):
                return []
            if not REST_OF_LINE.match(outside, end):
                return []
            found.append(value)
    return found


def _as_offered(given: Any, field: dict[str, Any]) -> Any:
    """An option's key for its name or another letter case, and a set as a list with each option once."""
    if field.get("type") == "array" and isinstance(given, str | list):
        ticked = [_as_offered(one, field["items"]) for one in ([given] if isinstance(given, str) else given)]
        return list(dict.fromkeys(ticked)) if all(isinstance(one, str) for one in ticked) else ticked
    if not isinstance(given, str):
        return given
    options, word = field.get("oneOf", ()), given.strip().casefold()
    meant = [
        one["const"] for one in options if word in (one["const"].casefold(), one.get("title", "").casefold())
    ]
    return meant[0] if len(meant) == 1 else given


def _restored(value: Any, real: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {real.get(key, key): _restored(part, real) for key, part in value.items()}
    return real.get(value, storable(value)) if isinstance(value, str) else value
