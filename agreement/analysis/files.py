"""The report on a file of judgments, with no study and no database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agreement.analysis.answers import Answers, ReportContext, StepProgress, analyze, has_scores, join
from agreement.analysis.options import ReportOptions
from agreement.analysis.sets import Ticks, as_cell
from agreement.analysis.shapes import ANSWERS
from agreement.analysis.weighting import weighted
from agreement.stats.results import ReportData
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.judgments import MAIN, Judgments, Layout, Unclear, describe, read_judgments
from studies.judgments.cells.reshaping import SET_MARK
from studies.judgments.cells.spans import as_stored, completions
from studies.judgments.cells.values import unify_labels
from studies.judgments.columns import ITEM_ROLES, SYNONYMS
from studies.judgments.exports.entries import is_free_text
from studies.judgments.exports.surveys.polis import leave_out_rejected
from studies.kinds import Shape, Variable
from studies.kinds.adoption import MOST_OPTIONS
from studies.tables import Table, column_key, read_table, shorten, tally


@dataclass(frozen=True)
class Sources:
    """The files, and how to read them."""

    judgments: Path
    layout: Layout = field(default_factory=Layout)
    items: Path | None = None
    participants: Path | None = None
    other: Path | None = None
    other_layout: Layout = field(default_factory=Layout)


def analyze_file(
    sources: Sources, options: ReportOptions, progress: StepProgress | None = None
) -> tuple[ReportData, Mapping[str, str]]:
    """The report, and the items' texts as far as they are known."""
    if sources.participants and not (options.group_by or options.weights):
        raise Refusal("Name the column of the participants' file to group by, with --by COLUMN.")
    judgments = _read(sources.judgments, sources.layout)
    listed = _by_id(sources.items, "item", set(judgments.item_ids), judgments) if sources.items else None
    rejected = leave_out_rejected(judgments, listed[0]) if listed else ()
    warnings, answers = judgments.warnings, _answers(judgments)
    ordered = sources.layout.labels and not judgments.format.endswith("MaxDiff")
    if answers.shape.traits.is_own_view and (ordered or sources.layout.level not in (None, "nominal")):
        warnings.append("A level and an order of labels apply only to labels and ratings, and were not used.")
    known = {role: judgments.item_columns.get(role, {}) for role in ITEM_ROLES}
    items = judgments.ordered_ids()
    if listed:
        ids = dict.fromkeys([*_add_items(known, *listed, judgments), *items])
        items = [item for item in ids if item not in rejected]
    context = ReportContext.of(
        options,
        items=items,
        texts=known["text"],
        topics=known["topic"],
        targets=known["target"],
        groups=_groups(judgments, sources.participants, options.group_by),
        grouped_by=options.group_by,
    )
    other = sources.other and _read_other(sources.other, sources)
    theirs = other and _answers(other)
    for name, one in ((judgments.name, answers), (other.name, theirs)) if other else ():
        if one and not has_scores(one.shape, one.variables):
            raise Refusal(f"{name} gives its items no score to correlate. For ratings, choose a --level.")

    report = analyze(answers, context.during(progress, 0.2, 0.7 if other else 1))
    simulated = list(judgments.attributes.get("simulated", {}).values()).count("true")
    report |= {"options": options.model_dump(), "joined": None, "simulated": simulated}
    report["source"] = {"file": judgments.name, "format": judgments.format, "columns": judgments.mapping}
    report["source"] |= {"layout": judgments.layout.decided(), "reading": describe(judgments)}
    scale = set(judgments.labels) if answers.shape.traits.is_label and MAIN not in judgments.sets else ()
    if (
        len(scale) > 2
        and not sources.layout.level
        and report["level"] == "nominal"
        and (judgments.layout.labels or not _first_word(list(scale)))
    ):
        report["source"]["reading"].append(
            "The labels count as categories. For a scale, give --level ordinal."
        )
    if other and theirs:
        join(report, answers, theirs, other.name, context)
        warnings += [f"{other.name}: {warning}" for warning in other.warnings]
    if shares := options.weights:
        attributes = {name: _groups(judgments, sources.participants, name) for name in shares}
        report = weighted(report, answers, shares, attributes)
    report["warnings"] = list(dict.fromkeys(warnings + report["warnings"]))
    return report, context.texts


def _read(path: Path, layout: Layout) -> Judgments:
    judgments = read_judgments(path, layout=layout)
    if not len(judgments):
        raise Refusal(f"{judgments.name} holds tuples, but no judgments of them.")
    return judgments


def _read_other(path: Path, sources: Sources) -> Judgments:
    scale = {"level": sources.layout.level, "labels": sources.layout.labels}
    try:
        return _read(path, sources.other_layout.otherwise(**scale))
    except Unclear as unclear:
        raise Refusal(
            f"{unclear} Analyse that file alone with --save-layout FILE, and give that with --with-layout."
        ) from None


def _answers(judgments: Judgments) -> Answers:
    level, labels = judgments.layout.level or "nominal", judgments.layout.labels or ()
    shape = Shape(judgments.shape)
    answers = ANSWERS[shape](shape, [], judgments.annotators, judgments.items, order=judgments.times or None)
    if shape == Shape.CHOICES:
        answers.tuples, answers.best, answers.worst = judgments.tuples, judgments.best, judgments.worst
        return answers
    named = judgments.mapping.get("label", ["label"])[0]
    first = named if named not in judgments.questions else f"{named} (first)"
    answers.values = {first: judgments.labels}
    if shape == Shape.VOTES:
        answers.variables = [Variable(first, shape)]
        return answers
    of_sets = MAIN in judgments.sets and shape != Shape.SPANS
    if level != "nominal" and not labels and not of_sets and (word := _first_word(judgments.labels)):
        raise Refusal(
            f"{judgments.name} has the label '{shorten(word)}'. At the {level} level, labels must be "
            "numbers, or be listed from the lowest up with --labels LOW,…,HIGH. "
            "If it means no answer, name it with --missing."
        )
    variables = [Variable(first, Shape.LABELS, level, tuple(labels))]
    if of_sets:
        variables[0], answers.values[first] = _as_sets(judgments, MAIN, first, labels)
    further = dict(judgments.questions)
    if shape == Shape.SPANS:
        answers.spans = list(map(as_stored, judgments.spans))
        judgments.warnings += completions(judgments.spans)
        answers.flags = [cell.split(SET_MARK) if cell else [] for cell in further.pop("flags", ())]
        variables.append(Variable("spans", shape))
    for name, cells in further.items():
        if name in judgments.sets:
            variable, answers.values[name] = _as_sets(judgments, name, name)
            variables.append(variable)
        elif not is_free_text(cells):
            answers.values[name] = cells
            variables.append(Variable(name, Shape.LABELS, "nominal" if _first_word(cells) else level))
    answers.variables = variables
    return answers


def _as_sets(
    judgments: Judgments, question: str, name: str, offered: Sequence[str] = ()
) -> tuple[Variable, list[str]]:
    """Where nobody left every option unticked, that is taken to be no possible answer, as an import takes it."""
    given = judgments.label_sets(question)
    options = tuple(offered or sorted(judgments.labels_in(question)))
    if len(options) > MOST_OPTIONS:
        raise Refusal(
            f"{judgments.name} has {len(options):,} different labels in the sets of '{name}', and a question takes "
            f"{MOST_OPTIONS} at most. If a cell holds one label, give --label-separator ''."
        )
    lacking = judgments.not_offered.get(question) or [()] * len(given)
    cells = [
        "" if one is None else as_cell(Ticks(one, gaps)) for one, gaps in zip(given, lacking, strict=True)
    ]
    return Variable(name, Shape.SETS, values=options, fewest=int(() not in given)), cells


def _first_word(cells: list[str]) -> str | None:
    """The first label that is not a number."""
    for cell in filter(None, dict.fromkeys(cells)):
        try:
            float(cell)
        except ValueError:
            return cell
    return None


def _by_id(path: Path, role: str, wanted: set[str], judgments: Judgments) -> tuple[Table, list[str]]:
    """A table about the items or the annotators, and its ids."""
    usual = [role, *judgments.mapping.get(role, []), *SYNONYMS[role].split(), "id"]
    table = read_table(path, expect=usual)
    judgments.warnings += table.warnings
    ids = [cell.strip() for cell in table.column(table.find(*usual) or table.require(role, "id"))]
    if wanted.isdisjoint(ids):
        example = f", such as '{shorten(min(wanted))}'" if wanted else ""
        raise Refusal(f"{table.name} lists none of the {role}s of {judgments.name}{example}.")
    what, missing = f"{role.capitalize()}s that {table.name} lacks", sorted(wanted.difference(ids))
    judgments.warnings += tally(what, missing, lambda key: f"'{shorten(key)}'")
    return table, ids


def _values(table: Table, ids: list[str], column: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for row, (key, cell) in enumerate(zip(ids, table.column(column), strict=True)):
        if key and cell.strip() and found.setdefault(key, cell) != cell:
            raise Refusal(f"{table.where(row)}: '{shorten(key)}' is listed again, with another '{column}'.")
    return found


def _add_items(
    known: dict[str, dict[str, str]], table: Table, ids: list[str], judgments: Judgments
) -> list[str]:
    for role in ITEM_ROLES:
        if column := table.find(*SYNONYMS[role].split()):
            found = _values(table, ids, column)
            known[role] = known[role] | (found if role == "text" else _categories(found, judgments))
    return list(filter(None, ids))


def _categories(values: dict[str, str], judgments: Judgments) -> dict[str, str]:
    """Groups, topics or targets, each in one spelling."""
    return dict(zip(values, unify_labels(list(values.values()), judgments), strict=True))


def _groups(judgments: Judgments, path: Path | None, column: str | None) -> dict[str, str]:
    if not column:
        return {}
    if not judgments.annotators:
        raise Refusal(f"{judgments.name} names no annotators, so its judgments cannot be split into groups.")
    if path:
        table, ids = _by_id(path, "annotator", set(judgments.annotators), judgments)
        if not (found := _values(table, ids, table.require(column))):
            raise Refusal(f"{table.name}: the column '{column}' is empty, so there are no groups.")
        return _categories(found, judgments)
    for name, values in judgments.attributes.items():
        if column_key(name) == column_key(column):
            return _categories(values, judgments)
    hint = suggestion(column, list(judgments.attributes)) if judgments.attributes else ""
    raise Refusal(
        f"{judgments.name} has no column '{column}' that describes its annotators. "
        f"Give a file that does with --participants FILE. {hint}".strip()
    )
