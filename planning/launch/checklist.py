"""What stands between a draft and its launch, and what would be wise."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.urls import reverse
from typing_extensions import TypedDict

from agreement.display.words import counted
from crowd.prolific.terms import underpayment
from crowd.recruitment.arrivals import INVITATION, unasked_attributes
from crowd.recruitment.pay import money
from planning.launch.estimates import Effort, Size, Workload, estimate_effort
from planning.launch.queries import find_dry_run, missing_attributes, rounds_on_the_way
from planning.launch.wording import stale_names, what_the_quiz_expects, who_gets_in
from planning.options import Rates
from planning.words import duration, nobody_gives
from studies.builder.templates import TEMPLATES
from studies.kinds import kinds
from studies.languages.catalogues import catalogue_for
from studies.languages.phrases import english
from studies.languages.tags import language_of
from studies.models import Round

LONGEST_SITTING = 3600
MOST_NAMED = 3
DENSE_SCRIPTS = ("Hans", "Hant", "Jpan")
SHORTEST_DENSE_STATEMENT = 5


class Point(NamedTuple):
    key: str
    state: Literal["blocked", "advice", "done"]
    text: str
    page: str = "document"
    """The name of the study's page on which it is put right."""
    field: str = ""
    """Where the builder opens, if the key does not tell."""
    shuts_out: bool = False
    """The round would open, but nobody could enter or pass it."""

    @property
    def urgent(self) -> bool:
        return self.state == "blocked" or self.shuts_out


class ChecklistPoint(TypedDict):
    key: str
    state: str
    """blocked, advice or done. Only the first keeps a round from opening."""
    text: str
    urgent: bool
    """The round would not open, or nobody could enter or pass it."""
    link: str
    """The page on which it is put right, if there is one."""


class LaunchReview(TypedDict):
    would_open: bool
    checklist: list[ChecklistPoint]
    estimate: Effort | None
    """Null unless the round would open."""


FIELDS = {
    "opens": "rounds.{round}",
    "subject": "rounds.{round}.settings",
    "target": "rounds.{round}.settings.target",
    "instructions": "rounds.{round}.instructions",
    "language": "rounds.{round}.language",
    "depth": "rounds.{round}.judgments_per_unit",
    "checks": "rounds.{round}.checks",
    "quiz": "rounds.{round}.quiz",
    "screening": "screening",
    "order": "rounds.{round}.order",
    "length": "rounds.{round}.max_per_participant",
    "budget": "rounds.{round}.closing",
    "then": "rounds.{round}.then",
    "consent": "consent",
    "quota": "questionnaire",
    "code": "recruitment.codes",
    "pay": "recruitment.pay",
    "places": "recruitment.prolific",
}
"""For a point's key, the field at which the builder opens."""


def review_draft(round: Round, rates: Rates, found: dict[str, Any]) -> LaunchReview:
    """The checklist, the most urgent first, and the estimate if the round would open. `examine_draft` has `found`."""
    obstacle = Point(*found["obstacle"]) if found["obstacle"] else None
    sizes = {slug: Size(*size) for slug, size in found["sizes"].items()}
    estimate = None if obstacle else estimate_effort(round, rates, sizes)
    points = [obstacle] if obstacle else []
    points += _dead_ends(round, estimate)
    points = points or [Point("opens", "done", "Its set-up is sound, so it would open.")]
    parts: Sequence[Workload | None] = estimate["rounds"] if estimate else [None]
    points += [
        *_onward(round),
        *_material(round, parts[0], found),
        *_design(round),
        *_people(round, estimate),
    ]
    for later, part in zip(rounds_on_the_way(round)[1:], parts[1:], strict=False):
        points += [
            point._replace(
                key=f"{later.slug}.{point.key}",
                text=f"“{later.title}”: {point.text}",
                field=_field(later, point),
            )
            for point in (*_material(later, part, found), *_design(later))
            if point.state != "done" and later.state == Round.State.DRAFT
        ]
    points.sort(key=lambda point: (not point.urgent, point.state == "done"))
    return {
        "would_open": obstacle is None,
        "checklist": [
            {
                "key": one.key,
                "state": one.state,
                "text": one.text,
                "urgent": one.urgent,
                "link": _link(round, one),
            }
            for one in points
        ],
        "estimate": estimate,
    }


def _field(round: Round, point: Point) -> str:
    return point.field or FIELDS.get(point.key, "").format(round=round.slug)


def _link(round: Round, point: Point) -> str:
    address = point.page and reverse(point.page, args=[round.study.slug])
    field = _field(round, point)
    return f"{address}#{field}" if point.page == "document" and field else address


def _dead_ends(round: Round, estimate: Effort | None) -> list[Point]:
    """What would let the round open, and then keep everybody from getting in or getting through."""
    points = [Point("quota", "advice", nobody_gives(name)) for name in missing_attributes(round)]
    invited = round.study.recruits.filter(source=INVITATION, revoked=False)
    if round.study.spec.recruitment.source == "invitation" and not invited.exists():
        points.append(
            Point("invited", "advice", "Only invited people can enter, and nobody is invited.", "recruits")
        )
    for one, part in zip(rounds_on_the_way(round), estimate["rounds"] if estimate else (), strict=False):
        quality, usual = one.spec.quality, part["pace"].seconds
        if quality.max_too_fast is not None and quality.fast_seconds >= usual:
            text = (
                f"Careful people would be excluded: “{one.title}” calls an answer in under "
                f"{duration(quality.fast_seconds)} too fast, and one should take about {duration(usual)}."
            )
            points.append(Point("speed", "advice", text, field=f"rounds.{one.slug}.quality"))
    tried, _ = find_dry_run(round)
    if not points and tried and tried["up_to_date"] and not tried["filled"]:
        text = " ".join(["The dry run failed.", tried["verdict"], *tried["notes"]])
        points.append(Point("dry_run", "advice", text, field=f"rounds.{round.slug}"))
    return [point._replace(shuts_out=True) for point in points]


def _onward(round: Round) -> Iterator[Point]:
    opening = round.opens_with()
    for later in round.later_rounds():
        if later in opening:
            text = f"People go on to “{later.title}”, which opens with it and is part of the estimate."
            yield Point("then", "done", text)
        elif later.state == Round.State.OPEN:
            yield Point(
                "then", "done", f"People go on to “{later.title}”, which is open and part of the estimate."
            )
        else:
            yield Point("then", "advice", f"People would go on to “{later.title}”, which is not open.")


def _either(key: str, met: object, done: str, advice: str, page: str = "document") -> Point:
    return Point(key, "done", done, page) if met else Point(key, "advice", advice, page)


def _material(round: Round, estimate: Workload | None, found: dict[str, Any]) -> Iterator[Point]:
    spec = round.spec
    if own := round.kind.own_items(spec.settings):
        named = ", ".join(f"“{item.get('topic') or item['text']}”" for item in own[:MOST_NAMED])
        more = " and more" if own[MOST_NAMED:] else ""
        examples = (one for template in TEMPLATES for one in template.document.rounds)
        if any(own == kinds()[one.kind].own_items(one.settings) for one in examples):
            yield Point("subject", "advice", f"It still asks about the template’s example, {named}.")
        else:
            yield Point("subject", "done", f"It asks about {named}{more}.")
    elif estimate:
        items, units = counted(estimate["items"], "item"), counted(estimate["units"], "unit")
        yield Point("items", "done", f"It asks about {items} in {units}. A unit is one screen.", "items")
        if round.slug in found["untargeted"]:
            text = "No target is set, and some items have none. Say what the stance is towards."
            yield Point("target", "advice", text)
    if stale := stale_names(spec):
        named = ", ".join(f"“{name}”" for name in stale)
        text = f"The instructions explain buttons that people will not see: {named}. Reword them."
        yield Point("instructions", "advice", text)
        return
    yield _either(
        "instructions",
        spec.instructions.strip() or (spec.conditions and all(arm.instructions for arm in spec.conditions)),
        "It has instructions.",
        "It has no instructions. Say what to do, with an example of each answer.",
    )


def _design(round: Round) -> Iterator[Point]:
    spec, traits = round.spec, round.kind.shape.traits
    if spec.judgments_per_unit < traits.steady_at:
        text = f"Opinion scores are rough with fewer than {traits.steady_at} judgments per item."
        yield Point("depth", "advice", text)
    elif round.collects_text and not traits.is_free_text:
        text = (
            "People only write, so nothing is scored. A release holds their texts if you include free text."
        )
        yield Point("depth", "done", text)
    elif traits.has_majority and (spec.judgments_per_unit < 2 or not spec.overlap):
        yield Point("depth", "advice", "With one judgment per unit, agreement cannot be measured.")
    if not round.collects_text:
        yield _either(
            "checks",
            spec.checks or spec.quiz or spec.repeats,
            "Checks, a quiz or repeats will show careless work.",
            "Nothing tests for careless work. With strangers, add hidden checks or a quiz.",
        )
    yield from _language(round)
    if expected := what_the_quiz_expects(spec):
        yield Point("quiz", "done", expected)
    if spec.closing and spec.order == "listed" and spec.lists == 1:
        text = "Units are handed out in the order of the file, so closing early can leave the last ones unanswered."
        yield Point("order", "advice", f"{text} Leave the order at its default.")


def _language(round: Round) -> Iterator[Point]:
    spec, wording = round.spec, round.spec.wording
    if catalogue_for(spec.language) is None:
        left = len(english().keys() - spec.strings.keys())
        text = f"{wording.origin} This round rewords {len(spec.strings):,} of {len(english()):,} strings."
        yield Point("language", "advice" if left else "done", text)
    elif wording.origin:
        yield Point("language", "done", f"{wording.origin} Have a native speaker go through the preview.")
    fewest = getattr(spec.settings, "min_length", 0)
    if language_of(spec.language).script in DENSE_SCRIPTS and fewest > SHORTEST_DENSE_STATEMENT:
        text = f"A whole statement in this language may have fewer than the {fewest} characters that are asked for."
        yield Point("characters", "advice", text, field=f"rounds.{round.slug}.settings.min_length")


def _people(round: Round, estimate: Effort | None) -> Iterator[Point]:
    plan = round.study.spec
    recruitment = plan.recruitment
    yield _either(
        "consent", plan.consent, "People are asked for their consent.", "Nobody is asked for their consent."
    )
    if admitted := who_gets_in(round.study):
        yield Point("screening", "done", admitted)
    for name in unasked_attributes(round):
        if name in recruitment.link_attributes:
            text = f"No question asks for “{name}”, so add it to each link that you share, as in ?{name}=…"
            yield Point("links", "advice", text, "")
    if recruitment.source != "link" and not settings.PUBLIC_URL:
        yield Point("address", "advice", "PUBLIC_URL is not set, so others may not reach the links.", "")
    if recruitment.pay and not recruitment.codes.completed:
        yield Point("code", "advice", "There is a reward, but no completion code to claim it with.")
    if recruitment.source == "prolific" and recruitment.pay and (too_low := underpayment(recruitment.pay)):
        yield Point("minimum", "advice", too_low, field="recruitment.pay")
    if estimate is None:
        return
    takes, wage = duration(estimate["seconds_each"]), estimate["wage"]
    if estimate["seconds_each"] > LONGEST_SITTING:
        text = f"Each person would work for {takes}. Limit the screens per person."
        yield Point("length", "advice", text)
    if recruitment.pay is None:
        yield Point("pay", "advice", "No reward is set. If people are paid, set it to have it checked.")
        return
    hourly = int(recruitment.pay.reward_cents * 3600 / estimate["seconds_each"])
    reward, rate, least = (
        money(cents, wage.currency) for cents in (recruitment.pay.reward_cents, hourly, wage.min_hourly_cents)
    )
    text = f"A reward of {reward} for {takes} comes to {rate} an hour"
    yield _either("pay", hourly >= wage.min_hourly_cents, f"{text}.", f"{text}, which is below {least}.")
    closing = round.spec.closing
    if closing and closing.cents and closing.cents < (estimate["rewards_cents"] or 0):
        paid = closing.cents // recruitment.pay.reward_cents
        text = (
            f"The budget pays {paid:,} of the {estimate['people']:,} people whom it takes to fill the round."
        )
        yield Point("budget", "advice", text)
    if recruitment.prolific.places and recruitment.prolific.places < estimate["people"]:
        text = f"Prolific has {recruitment.prolific.places:,} places, and it takes {estimate['people']:,} people."
        yield Point("places", "advice", text)
