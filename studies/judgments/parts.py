"""Judgments in several sheets or files: one for each annotator, or one for each batch."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import PurePosixPath

from studies.errors import Refusal
from studies.judgments.cells.reshaping import Reshaped
from studies.judgments.cells.spellings import id_key
from studies.judgments.cells.values import label_key, trimmed
from studies.judgments.columns import assign_roles, cells_of, without_role
from studies.judgments.doubts.long import check_people, check_questions
from studies.judgments.doubts.models import set_models_apart
from studies.judgments.guesses.profiles import Profiles
from studies.judgments.layout import Layout, People
from studies.judgments.plain import read_plain, settle_layout, with_every_column
from studies.judgments.proposing import propose
from studies.judgments.questions import Unclear, UnknownColumns, reading
from studies.judgments.readers.long import read_long
from studies.judgments.result import Judgments
from studies.tables import Table, column_key, limits, listing

PERSON = "(annotator)"
MOST_EXAMINED = 30
ROLES_OF_A_PART = ("item", "text", "label", "target", "topic", "time", "question")


def read_parts(name: str, tables: dict[str, Table], chosen: Layout) -> Judgments:
    word: People = "sheets" if next(iter(tables.values())).framing.sheet else "files"
    if chosen.people in ("sheets", "files"):
        return _read_people(name, tables, chosen, word)
    if len(tables) == 1:
        return read_plain(next(iter(tables.values())), chosen)
    if chosen.sheets and chosen.people:
        return read_plain(stack(name, list(tables.values())), chosen)
    places = {title: place_of_people(table, chosen) for title, table in tables.items()}
    usable = [title for title, place in places.items() if place] or list(tables)[:1]
    alone = [title for title in usable if places[title] == "unnamed"]
    if len(usable) == 1:
        result = read_plain(tables[usable[0]], chosen)
    elif alone == usable and _share_items([tables[title] for title in alone], chosen):
        result = _read_people(name, {title: tables[title] for title in alone}, chosen, word)
    else:
        raise _which(name, tables, places, word)
    if others := [title for title in tables if title not in usable]:
        _check_left_out(name, {title: tables[title] for title in others}, usable, result)
        result.warnings.append(f"{name}: no judgments were recognised in {listing(others)}.")
    result.layout = result.layout.but(sheets=usable)
    return result


def stack(name: str, tables: Sequence[Table]) -> Table:
    """One table under the other. A column that one lacks is empty there."""
    names = {column_key(column): column for table in reversed(tables) for column in table.columns}
    order = dict.fromkeys(names[column_key(column)] for table in tables for column in table.columns)
    limits.check_shape(name, sum(map(len, tables)), len(order))
    cells: dict[str, list[str]] = {column: [] for column in order}
    for table in tables:
        for column, all_cells in cells.items():
            all_cells += table.column(column) if table.find(column) else [""] * len(table)
    starts = [0, *accumulate(map(len, tables))]

    def where(index: int) -> str:
        part = bisect_right(starts, index) - 1
        return tables[part].where(index - starts[part])

    return Reshaped(name, cells, where, tables[0].framing)


def _with_label(table: Table, chosen: Layout) -> Layout:
    """In someone's own sheet, the one column that is no id or text has their labels, whatever it is called."""
    layout = chosen.but(people="unnamed")
    roles = assign_roles(table, {"annotator": []} | chosen.columns)
    free = [name for name in without_role(table, roles) if any(table.column(name))]
    first = table.column(table.columns[0])
    if "item" not in roles and free[:1] == table.columns[:1] and len(set(first)) > 0.8 * len(first):
        layout, free = layout.but(columns={"item": free[:1]}), free[1:]
    columns = Profiles(table, chosen).of(free[:MOST_EXAMINED])
    answers = [
        one for one in columns if not one.is_prose and (len(free) == 1 or 2 * one.size > len(one.keys))
    ]
    if not roles.get("label") and len(answers) == 1:
        return layout.but(columns={"label": [answers[0].name]})
    return layout


def place_of_people(table: Table, chosen: Layout) -> People | None:
    """None if the table seems to hold no judgments."""
    if not len(table):
        return None
    profiles = Profiles(table, chosen)
    with suppress(Refusal):
        return propose(profiles, chosen).people
    with suppress(Refusal):
        own = _with_label(table, chosen)
        label = propose(profiles, own).columns["label"][0]
        # A codebook has a row for each label, where judgments use the labels again and again.
        return "unnamed" if profiles[label].is_categorical or profiles[label].is_numeric else None
    return None


def _ids(table: Table, chosen: Layout) -> set[str]:
    roles = assign_roles(table, _with_label(table, chosen).columns)
    return set(map(id_key, trimmed(cells_of(table, roles, "item") or cells_of(table, roles, "text"))))


def _share_items(tables: list[Table], chosen: Layout) -> bool:
    """Whether every table has items that another has too. Training and test files have none."""
    ids = [_ids(table, chosen) for table in tables]
    seen = Counter(key for own in ids for key in own)
    return all(any(seen[key] > 1 for key in own) for own in ids)


def _which(name: str, tables: dict[str, Table], places: dict[str, People | None], word: People) -> Unclear:
    usable = [title for title, place in places.items() if place]
    answers = []
    for place in dict.fromkeys(filter(None, places.values())):
        group = [title for title in usable if places[title] == place]
        if len(group) > 1:
            answers.append(reading(f"{listing(group, 5)} continue each other", sheets=group, people=place))
        if len(group) > 1 and place == "unnamed":
            answers.append(
                reading(f"{listing(group, 5)} are each one annotator's", sheets=group, people=word)
            )
    answers += [reading(f"Only '{title}' is read", sheets=[title]) for title in usable]
    return Unclear(f"{name} has several {word} that may hold judgments: {listing(usable)}.", answers)


def _check_left_out(name: str, others: dict[str, Table], used: list[str], result: Judgments) -> None:
    """A table in which the same labels come again and again is likely somebody's work."""
    labels = set(map(label_key, set(result.labels)))
    for title, table in others.items():
        for column in Profiles(table, Layout()).of(table.columns[:MOST_EXAMINED]):
            if column.is_categorical and 2 * sum(column.counts[key] for key in labels) > column.size:
                raise Unclear(
                    f"{name}: '{title}' has labels in '{column.name}', but its columns were not recognised. "
                    "Name them as in the others, or leave it out.",
                    [reading(f"Only {listing(used, 5)} are read", sheets=used)],
                )


def _names(titles: list[str], word: People) -> list[str]:
    """A file's annotator is its name, or its folder's where the files are named alike."""
    if word == "sheets":
        return [title.strip() for title in titles]
    paths = list(map(PurePosixPath, titles))
    for names in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if len(set(names)) == len(names):
            return names
    return titles


def _read_people(name: str, tables: dict[str, Table], chosen: Layout, word: People) -> Judgments:
    parts, notes, spelt = [], [], dict[str, list[list[str]]]()
    people = _names(list(tables), word)
    if chosen.annotator and len(people) == 1:
        people = [chosen.annotator]
    for person, table in zip(people, tables.values(), strict=True):
        own, layout, more = settle_layout(table, _with_label(table, chosen))
        if layout.shape == "bws" or not layout.columns.get("label"):
            raise UnknownColumns(table, "one annotator's table needs a column of labels")
        roles = {role: layout.columns[role] for role in ROLES_OF_A_PART if layout.columns.get(role)}
        for role, names in roles.items():
            spelt.setdefault(role, []).append(names)
        cells = {column: own.column(column) for column in without_role(own, roles)}
        # Each table's columns go by the names that the first gave their roles.
        cells |= {spelt[role][0][0]: cells_of(own, roles, role) for role in roles}
        parts.append(Reshaped(table.name, cells | {PERSON: [person] * len(own)}, own.where, table.framing))
        notes += more
    table = stack(name, parts)
    roles = {role: names[0][:1] for role, names in spelt.items()} | {"annotator": [PERSON]}
    if len(spelt.get("item", ())) < len(parts) == len(spelt.get("text", ())):
        roles["item"] = []
    further = {
        role: names for role, names in chosen.columns.items() if role in ("questions", "details", "ignored")
    }
    layout = chosen.with_roles(assign_roles(table, further | roles)).but(people=word)
    result = read_long(table, layout, f"one {word[:-1]} per annotator")
    _check_texts(table, result, chosen)
    set_models_apart(result, chosen)
    if chosen.skip_annotators is None:
        check_people(result)
    if not chosen.columns.get("label"):
        check_questions(result)
    result.warnings[:0] = notes
    result.columns = [column for column in table.columns if column != PERSON]
    complete = with_every_column(table, result, layout).columns
    # A role whose column is named differently from table to table is found anew each time.
    differing = {
        role
        for role, names in spelt.items()
        if len(names) < len(parts) or any(one != names[0] for one in names)
    }
    complete |= {role: names[0] for role, names in spelt.items()}
    result.mapping.pop("annotator")
    result.layout = result.layout.with_roles(
        {role: names for role, names in complete.items() if role not in {"annotator", *differing}}
    )
    return result


def _check_texts(table: Table, result: Judgments, chosen: Layout) -> None:
    """Someone who sorts their sheet and numbers it anew has other ids than the rest."""
    roles = result.layout.columns
    if "item" in chosen.columns or not roles.get("item") or not roles.get("text"):
        return
    texts = (" ".join(text.split()) for text in cells_of(table, roles, "text"))
    ids = map(id_key, trimmed(cells_of(table, roles, "item")))
    pairs = {pair for pair in zip(ids, texts, strict=True) if pair[1]}
    if len(pairs) > 1.2 * len(result.item_ids):
        raise Unclear(
            f"{table.name}: the same '{roles['item'][0]}' stands for different texts.",
            [
                reading("Items are matched by their texts", columns={"item": []}),
                reading("Items are matched by their ids", columns={"item": roles["item"]}),
            ],
        )
