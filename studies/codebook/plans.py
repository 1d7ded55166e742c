"""What merging or retiring labels makes of a round's document. Nothing here looks at answers."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from studies.checks.expected import alternatives
from studies.checks.units import Place, known_unit
from studies.checks.wording import misleading_checks
from studies.codebook.carrying import Merge
from studies.codebook.versions import Amendment, with_document
from studies.documents.reading import validated
from studies.documents.section import Key, Line, Misfit, Section, suggestion
from studies.errors import Conflict, Refusal
from studies.kinds.labels import LabelList, questions_in
from studies.models import Round
from studies.schema.study import RoundDocument

Document = dict[str, Any]
DONE: dict[str, Any] = {"merge": "merged", "retire": "retired", "restore": "restored"}


class CodebookChange(Section):
    action: Literal["merge", "retire", "restore"] = Field(
        description="A retired label is no longer offered, and its answers stay. `restore` offers it again."
    )
    question: Key | None = Field(None, description="By default, the first one that has labels.")
    labels: list[Key] = Field(min_length=1, max_length=100, description="Their keys.")
    into: Key | None = Field(
        None, description="To merge: the key of another label, of one of these, or a new one."
    )
    name: Line = Field("", description="To merge into a new label: what participants read.")
    version: int | None = Field(
        None, description="The codebook version that you previewed. You get 409 if there is a newer one."
    )

    @model_validator(mode="after")
    def merges_into_something(self) -> Self:
        if (self.action == "merge") != (self.into is not None):
            raise Misfit("A merge needs the label to merge “into”, and no other change takes one.", "into")
        return self


class Plan(NamedTuple):
    after: Round
    """A copy with the new document."""
    amendment: Amendment
    merge: Merge | None
    examples: int
    """The practice screens, quiz screens and checks whose expected answer changes."""
    notes: list[str]


def plan_change(round: Round, change: CodebookChange) -> Plan:
    """Refuses what would be wrong whatever was answered."""
    if round.state == Round.State.DRAFT:
        raise Conflict("A draft has no answers yet. Change its labels in the builder.")
    if change.version not in (None, round.codebook_version):
        raise Conflict("The codebook has changed since you looked at it. Nothing was changed. Look again.")
    labels = labels_of(round, change.question, change.labels)
    chosen = [key for key in labels.keys if key in change.labels and key != change.into]
    document = round.spec.model_dump(mode="json")
    if change.into is None:
        notes = _retire(round, document, labels, chosen, change.action == "retire")
    else:
        notes = _merge(round, document, labels, chosen, change.into, change.name)
    after, merge, examples = _with(round, document), None, 0
    if change.into is not None:
        merge = Merge(after, labels.key, chosen, change.into)
        after, examples = _carry_examples(round, document, merge)
    options = [*labels.options, *after.label_lists[labels.key].options]
    names = {one.key: one.shown_name for one in options if one.key in (*chosen, change.into)}
    done = Amendment(
        change=DONE[change.action], question=labels.key, labels=chosen, into=change.into, names=names
    )
    return Plan(after, done, merge, examples, notes)


def labels_of(round: Round, question: str | None, keys: list[str]) -> LabelList:
    """The question's labels, if these are among them."""
    if not (lists := round.label_lists):
        raise Refusal("This round has no labels.")
    if question is not None and question not in lists:
        raise Refusal.at(
            "question", f"“{question}” is no question with labels. {suggestion(question, lists)}"
        )
    labels = lists[question or next(iter(lists))]
    for key in keys:
        if key not in labels.keys:
            raise Refusal.at(
                "labels", f"“{key}” is no label of “{labels.key}”. {suggestion(key, labels.keys)}"
            )
    return labels


def _retire(
    round: Round, document: Document, labels: LabelList, chosen: list[str], retired: bool
) -> list[str]:
    for option in _options_in(document, labels):
        if option["key"] in chosen:
            if option.get("retired", False) == retired:
                raise Conflict(f"“{option['key']}” is {'retired already' if retired else 'not retired'}.")
            option["retired"] = retired
    if not retired:
        return []
    _require_choice(labels, _options_in(document, labels))
    gone = {*chosen, *labels.retired}
    for place, example in _examples(document):
        ways = alternatives(round.variables, example["expected"]).get(labels.key)
        if ways and all(gone.intersection(map(str, _flat(way))) for way in ways):
            raise Conflict(
                f"{place.name} expects a label that would no longer be offered, so nobody could get it right. "
                "Merge the label into another instead."
            )
    return [
        f"“{question.wording}” is asked only after retired labels, so nobody gets it any more."
        for *_, question in questions_in(round.spec.settings)
        if labels.key in question.show_if and gone.issuperset(question.show_if[labels.key])
    ]


def _merge(
    round: Round, document: Document, labels: LabelList, chosen: list[str], into: str, name: str
) -> list[str]:
    options, is_new = _options_in(document, labels), into not in labels.keys
    if len(chosen) + (not is_new) < 2:
        raise Refusal.at("labels", "A merge takes two labels or more. To reword one, use the builder.")
    if name and not is_new:
        raise Refusal.at(
            "name", f"The label “{into}” exists already. Choose it, or give the new one another name."
        )
    places = [place for place, key in enumerate(labels.keys) if key in (*chosen, into)]
    if getattr(labels.question, "ordered", False) and places[-1] - places[0] >= len(places):
        raise Conflict("These options run from least to most, so only neighbours can be merged.")
    parts = [options[place] for place in places]
    if is_new:
        shared: Document = {
            field: parts[0][field]
            for field in ("exclusive", "retired", "set")
            if field in parts[0] and all(part.get(field) == parts[0][field] for part in parts)
        }
        options.insert(places[0], {"key": into, "name": name, **shared})
    options[:] = (option for option in options if option["key"] not in chosen)
    _require_choice(labels, options)
    notes = []
    for field, index, question in questions_in(round.spec.settings):
        allowed = question.show_if.get(labels.key, [])
        leading = [part["key"] for part in parts if part["key"] in allowed]
        # A label that stays keeps its own follow-up questions. A new one gets those of all its parts.
        leads = bool(leading) if is_new else into in allowed
        kept = [key for key in allowed if key not in chosen] + [into] * (leads and is_new)
        if allowed and not kept:
            raise Conflict(
                f"“{question.wording}” is not asked after “{into}”, so it would never be shown again and would lose "
                "its answers. Merge the other way round, or into a new label."
            )
        if allowed:
            document["settings"][field][index]["show_if"][labels.key] = kept
        if leads and len(leading) < len(parts):
            notes.append(
                f"“{question.wording}” is asked after “{into}”. Answers with a label that did not lead to it lack it, "
                "until they are recoded."
            )
    return notes


def _require_choice(labels: LabelList, options: list[Document]) -> None:
    offered = [option for option in options if not option.get("retired")]
    fewest = 0 if labels.key == "flags" and not labels.question else 1 if labels.in_spans == "target" else 2
    if len(offered) < fewest:
        raise Conflict(f"“{labels.title}” must go on offering at least {fewest}. Add a label first.")
    if sum(not option.get("exclusive") for option in offered) < (
        needed := getattr(labels.question, "min", 0)
    ):
        raise Conflict(
            f"People must tick {needed} of “{labels.title}”, and too few would be left. Add one first."
        )


def _carry_examples(round: Round, document: Document, merge: Merge) -> tuple[Round, int]:
    changed = []
    for place, example in _examples(document):
        expected = example["expected"]
        if merge.question in expected and any(
            str(one) in merge.new for one in _flat(expected[merge.question])
        ):
            expected[merge.question] = merge.label(expected[merge.question])
            changed.append(place)
    after = _with(round, document)
    try:
        for place in changed:
            known_unit(after, place)
    except Refusal as refusal:
        raise Conflict(f"After this merge, an expected answer could not be given. {refusal}") from None
    for check, problem in misleading_checks(after.spec).items():
        if check not in misleading_checks(round.spec):
            raise Conflict(f"{problem} Merge into a label of that name.")
    return after, len(changed)


def _examples(document: Document) -> Iterator[tuple[Place, Document]]:
    lists = {"training": document["training"]} | {
        f"{part}.units": document[part]["units"] for part in ("quiz", "checks") if document[part]
    }
    for part, examples in lists.items():
        yield from ((Place(part, number), example) for number, example in enumerate(examples, 1))


def _options_in(document: Document, labels: LabelList) -> list[Document]:
    return reduce(getitem, labels.path, document["settings"])


def _flat(written: Any) -> list[Any]:
    return [one for part in written for one in _flat(part)] if isinstance(written, list) else [written]


def _with(round: Round, document: Document) -> Round:
    try:
        return with_document(round, validated(RoundDocument, document))
    except Refusal as refusal:
        causes = " ".join(fault.message for fault in refusal.faults) or refusal
        raise Conflict(f"The codebook would no longer work. {causes}") from None
