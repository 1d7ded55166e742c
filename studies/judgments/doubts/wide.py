"""Doubts about a table that seems to have a column for each annotator, or for each item."""

import re
from statistics import fmean, pvariance

from studies.judgments.cells import values
from studies.judgments.cells.spans import STANCES
from studies.judgments.columns import USUAL_NAMES, assign_roles, cells_of, without_role
from studies.judgments.doubts import strangers
from studies.judgments.doubts.models import suspected
from studies.judgments.guesses import coders
from studies.judgments.guesses.profiles import ColumnProfile, Profiles, agreement, agreement_across
from studies.judgments.layout import Layout
from studies.judgments.proposing import as_annotators, candidates, long_readings
from studies.judgments.questions import Reading, Unclear, reading
from studies.judgments.readers.notations import recoding, renaming
from studies.judgments.readers.repeats import longer_ids, telling_apart
from studies.tables import Table, column_key, grouped, listing, shorten

AN_ITEM = re.compile(r"^(q|v|i|item|question|frage|statement|stimulus|text|tweet|doc|var|s|p)\d+|\?$")
ROWS_ARE_PEOPLE = {"name", "person", "subject", "student", "email", "pid", "vp"}
LABEL_WORDS = {*values.VOTES, *STANCES, "positive", "negative", "other", "ja", "nein"} - {"0", "1", "-1"}
SOME_AGREEMENT = 0.2
MOST_EXAMINED = 50


def check_annotator_columns(profiles: Profiles, layout: Layout, chosen: Layout) -> None:
    table, names = profiles.table, layout.columns["annotators"]
    columns = profiles.of(names)
    _check_counts(table, columns)
    _check_ticks(table, columns, chosen)
    odd = strangers.strange_columns(columns)
    if len(columns) <= MOST_EXAMINED:
        odd = coders.versions_among(names) | strangers.legends(columns) | odd
    if coders.numbered_series(names) != [names] or not table.framing.header:
        if not any(" version of " in cause for cause in odd.values()):
            odd |= strangers.computed_columns(columns)
        odd = odd or strangers.unrelated_columns(columns)
    else:
        odd = strangers.off_the_scale(odd)
    for name in suspected(odd, chosen):
        del odd[name]
    if chosen.people is None:
        unsure = odd or _rows_repeat(profiles, layout, "item", "text")
        if not table.framing.header or (unsure and not _have_longer_ids(profiles, layout)):
            _check_long(profiles, chosen, reading("Each column is an annotator", people="columns"))
        # Somebody who gives one answer throughout is no sign that the columns are items.
        plain = [one for one in columns if one.name not in odd and len(one.counts) > 1]
        _check_turned(table, layout, plain if 2 * len(plain) > len(columns) else columns)
    _check_questions(profiles, layout, names)
    if odd:
        rest, first = [name for name in names if name not in odd], next(iter(odd))
        cause = odd[first] if not odd[first].startswith(("the ", "a ")) else f"is {odd[first]}"
        meaning = recoding(profiles[first], profiles.of(rest), SOME_AGREEMENT) if rest else {}
        one_each = [[name for name in names if name != one] for one in odd] if len(odd) > 1 else []
        named = [name for name in rest if coders.A_PERSON.search(name.casefold())]
        raise Unclear(
            f"{table.name}: {listing(list(odd), 5)} may not be an annotator. '{shorten(first)}' {cause}.",
            [
                *([renaming(meaning, columns={"annotators": names})] if meaning else []),
                *(as_annotators(group) for group in (named, rest, *one_each[:3], names) if len(group) > 1),
            ],
        )
    _check_left_out(profiles, layout, columns)


def check_item_columns(profiles: Profiles, layout: Layout, chosen: Layout) -> None:
    table, names = profiles.table, layout.columns["items"]
    if chosen.people is None and _rows_repeat(profiles, layout, "annotator"):
        _check_long(profiles, chosen, reading("Each column is an item", people="rows"))
    columns = profiles.of(names)
    odd = strangers.strange_columns(columns, people=False)
    odd |= {
        name: f"is {what}"
        for name, what in strangers.computed_columns(columns).items()
        if "of other col" in what
    }
    if odd:
        rest, first = [name for name in names if name not in odd], next(iter(odd))
        raise Unclear(
            f"{table.name}: {listing(list(odd), 5)} may not be an item. '{shorten(first)}' {odd[first]}.",
            [
                reading(f"The items are {listing(group, 8)}", people="rows", columns={"items": group})
                for group in (rest, names)
                if group
            ],
        )


def check_row_ids(table: Table, layout: Layout) -> None:
    """With a row for each item, an id that comes again may be only a part of the id."""
    ids = values.trimmed(cells_of(table, layout.columns, "item"))
    if len(set(ids)) == len(ids):
        return
    targets = cells_of(table, layout.columns, "target") or ids
    same = grouped(zip(ids, targets, strict=True), range(len(ids)))
    groups = [rows for rows in same.values() if len(rows) > 1]
    if groups and (apart := telling_apart(table, groups, layout.columns)):
        raise Unclear(
            f"{table.where(groups[0][1])} has the id '{shorten(ids[groups[0][0]])}' again, with another '{apart[0]}'.",
            [
                *longer_ids(apart, layout.columns),
                reading("Rows with one id are one item", columns={"item": layout.columns["item"]}),
            ],
        )


def _rows_repeat(profiles: Profiles, layout: Layout, *roles: str) -> bool:
    keys = [profiles[name].keys for role in roles for name in layout.columns.get(role, ())]
    return bool(keys) and len(set(zip(*keys, strict=True))) < 0.7 * profiles.rows


def _have_longer_ids(profiles: Profiles, layout: Layout) -> bool:
    """Whether a further column that is named like an id makes each row's id its own."""
    ids = [profiles[name].keys for name in layout.columns.get("item", ())]
    further = [name for name in without_role(profiles.table, layout.columns) if coders.is_id(name)]
    return any(len(set(zip(profiles[name].keys, *ids, strict=True))) == profiles.rows for name in further)


def _check_long(profiles: Profiles, chosen: Layout, otherwise: Reading) -> None:
    """Numbers for items, annotators and labels look like three columns of ratings."""
    table = profiles.table
    usual = assign_roles(table, chosen.columns)
    ids = [name for role in ("item", "text") for name in usual.get(role, ())]
    if (
        profiles.rows < 12
        or any(len(profiles[name].counts) > 0.9 * profiles.rows for name in ids)
        or coders.is_numbering(table, table.columns[0])
    ):
        return
    if guesses := [guess for _, guess in long_readings(profiles, usual, chosen.columns)[:3]]:
        raise Unclear(
            f"{table.name} may have a row for each judgment, but its columns' names do not say.",
            [*guesses, otherwise],
        )


def _check_counts(table: Table, columns: list[ColumnProfile]) -> None:
    """Where people give an item one label each, the counts of its labels add up alike in every row."""
    if not all(one.is_numeric and min(one.amounts) >= 0 for one in columns):
        return
    rows = [[number or 0 for number in row] for row in zip(*(one.numbers for one in columns), strict=True)]
    names = [one.name for one in columns]
    # The last or the first column may be the total.
    for part in (slice(None), slice(-1), slice(1, None)):
        kept = [row[part] for row in rows]
        if len(kept) < 4 or len(kept[0]) < 2:
            continue
        totals = list(map(sum, kept))
        apart = sum(pvariance(column) for column in zip(*kept, strict=True))
        even = max(totals) - min(totals) < 0.021 or (len(kept) > 9 and pvariance(totals) < 0.35 * apart)
        named = all(column_key(name) in LABEL_WORDS for name in names[part])
        if named or (even and apart and any(0 in row for row in kept)):
            whole = all(float(number).is_integer() for row in kept for number in row)
            counts = reading(
                f"{listing(names[part], 8)} count the people who chose them", columns={"counts": names[part]}
            )
            raise Unclear(
                f"{table.name}: {listing(names[part], 8)} look like "
                + ("counts per label." if whole else "shares. Agreement takes counts or single judgments."),
                [counts] * whole + [as_annotators(names)],
            )


def _check_ticks(table: Table, columns: list[ColumnProfile], chosen: Layout) -> None:
    marks = {key for one in columns for key in one.counts}
    if len(marks) == 1 and chosen.rename is None and any("" in one.keys for one in columns):
        raise Unclear(
            f"{table.name} has only '{shorten(min(marks))}' and empty cells.",
            [
                reading("An empty cell means no", rename={"": "no" if min(marks) != "no" else "yes"}),
                reading("An empty cell is no answer", rename={}),
            ],
        )


def _check_turned(table: Table, layout: Layout, columns: list[ColumnProfile]) -> None:
    """Surveys, and many textbooks, have a row for each person."""
    roles = layout.columns
    ids = [column_key(name) for name in roles.get("item", [])]
    names = [column_key(one.name) for one in columns]
    if (
        roles.get("text")
        or any(map(coders.A_PERSON.search, names))
        or any(key.startswith("item") for key in ids)
    ):
        return
    within = agreement(one.keys for one in columns)
    sentences = sum(one.name.count(" ") > 2 for one in columns)
    if len(columns) > max(len(table), 3):
        cause = f"has {len(columns):,} columns of answers and only {len(table):,} rows"
    elif (
        table.framing.header
        and 2 * (sum(bool(AN_ITEM.search(name)) for name in names) + sentences) > len(names) > 2
    ):
        cause = f"has columns such as '{shorten(columns[0].name)}', which may be items"
    elif ROWS_ARE_PEOPLE.intersection(ids):
        cause = f"has a row for each '{roles['item'][0]}'"
    elif len(table) > 4 and len(columns) > 2 and within > max(SOME_AGREEMENT, agreement_across(columns)):
        cause = "has answers that agree more down each column than along each row"
    else:
        return
    answers = [
        reading("Each row is a person, and each column an item", people="rows"),
        reading("Each row is an item, and each column a person", people="columns"),
    ]
    raise Unclear(f"{table.name} {cause}.", answers if within > agreement_across(columns) else answers[::-1])


def _check_questions(profiles: Profiles, layout: Layout, names: list[str]) -> None:
    """The columns may hold the answers to several questions."""
    others = candidates(profiles, layout.columns)[:MOST_EXAMINED]
    alike = next(
        (group for group in coders.sharing_labels(profiles, names + others) if names[0] in group), names
    )
    mates = [
        name
        for series in coders.numbered_series(names + others)
        if set(series) & set(alike)
        for name in series
    ]
    alike = [name for name in profiles.table.columns if name in {*alike, *mates}]
    sides = coders.crossed(alike) if len(alike) <= MOST_EXAMINED else []
    # People agree with each other more than one person's answers to different questions do.
    sides.sort(key=lambda side: -fmean(agreement_across(profiles.of(group)) for group in side))
    # Beside columns that hardly agree, any others of a kind may be the answers.
    least = SOME_AGREEMENT if agreement_across(profiles.of(names)) > SOME_AGREEMENT else -1
    further = [
        group
        for group in coders.sharing_labels(profiles, others)
        if len(group) > 1 and _are_answers(profiles, group) and agreement_across(profiles.of(group)) > least
    ]
    if sides:
        groups = [*sides[0][:5], *further, *sides[1][:2], alike]
    elif further:
        groups = [names, *further]
        groups.sort(key=lambda group: agreement_across(profiles.of(group)) < SOME_AGREEMENT)
    else:
        return
    raise Unclear(
        f"{profiles.table.name}: several series of columns could be the annotators. Choose one question at a time.",
        map(as_annotators, groups),
    )


def _are_answers(profiles: Profiles, names: list[str]) -> bool:
    """A join leaves two equal copies of what describes the item."""
    columns = profiles.of(names)
    copies = all(one.keys == columns[0].keys for one in columns)
    return not copies or not all(name.endswith(("_x", "_y")) for name in names)


def _check_left_out(profiles: Profiles, layout: Layout, columns: list[ColumnProfile]) -> None:
    """A column that was not taken for an annotator, and yet goes with their answers."""
    table, names = profiles.table, [one.name for one in columns]
    stems = {re.sub(r"\d+$", "", column_key(name)) for name in names}
    usual = table.find("label", "stance", "rating", "score", "class", "category", "sentiment")
    first_is_there = any(re.search(r"(?<!\d)[01]$", name) for name in names)
    for column in profiles.of(candidates(profiles, layout.columns)[:MOST_EXAMINED]):
        with_it = [name for name in table.columns if name in names or name == column.name]
        if column_key(column.name) in stems and not first_is_there:
            cause = "is named like the annotators"
        elif column.name == usual or not column.size:
            continue
        elif any(len(group) > 1 for group in coders.sharing_labels(profiles, [names[0], column.name])):
            derived = strangers.computed_columns([*columns, column]) | strangers.strange_columns(
                [*columns, column]
            )
            if column.name in derived or agreement_across([columns[0], column]) < SOME_AGREEMENT:
                continue
            cause = "has the annotators' labels"
        elif column.is_categorical and (
            meaning := recoding(column, columns, _least_if_recoded(column, columns))
        ):
            raise Unclear(
                f"{table.name}: '{shorten(column.name)}' may be an annotator who writes the labels in another way.",
                [renaming(meaning, columns={"annotators": with_it}), as_annotators(names)],
            )
        else:
            continue
        raise Unclear(
            f"{table.name}: '{shorten(column.name)}' {cause}.", [as_annotators(with_it), as_annotators(names)]
        )


def _least_if_recoded(column: ColumnProfile, columns: list[ColumnProfile]) -> float:
    """A topic may go with the labels too, so a name unlike the annotators' takes stronger evidence."""
    if (
        strangers.stands_out(column.name, [one.name for one in columns])
        or column.name.casefold() in USUAL_NAMES
    ):
        return 0.6
    return min(max(0.6 * agreement_across(columns), SOME_AGREEMENT), 0.6)


def check_lone_label(profiles: Profiles, layout: Layout) -> None:
    """A table with one label for each item may have annotators beside it after all."""
    table, roles = profiles.table, layout.columns
    label = roles["label"][0]
    free = [name for name in without_role(table, roles) if name in candidates(profiles, roles)]
    for group in coders.sharing_labels(profiles, [label, *free[:MOST_EXAMINED]]):
        columns = profiles.of(group)
        if (
            len(group) > 1
            and agreement_across(columns) > SOME_AGREEMENT
            and not strangers.strange_columns(columns)
        ):
            raise Unclear(
                f"{table.name}: '{label}' could be the only label, but {listing(group, 8)} agree as annotators do.",
                [as_annotators(group), reading(f"'{label}' is the only label", columns={"label": [label]})],
            )
