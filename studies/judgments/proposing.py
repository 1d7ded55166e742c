"""The layout that a plain table seems to have, or its likely readings. `doubts/` holds it against the data."""

from collections import Counter
from itertools import permutations

from studies.judgments.cells.values import trimmed
from studies.judgments.columns import assign_roles, cells_of, without_role
from studies.judgments.guesses.coders import is_named_otherwise, is_numbering, numbered_series, sharing_labels
from studies.judgments.guesses.profiles import Profiles, agreement_across, agreement_within
from studies.judgments.layout import Layout, Roles
from studies.judgments.questions import Reading, UnknownColumns, reading
from studies.judgments.readers.best_worst import find_tuple_columns, marked_choices
from studies.tables import Table, listing

FEWEST_TUPLES = 4
MOST_TRIED = 10
MOST_COLUMNS = 12
MOST_GUESSES = 3


def propose(profiles: Profiles, chosen: Layout) -> Layout:
    """What the user has `chosen`, with the roles and the place of the people filled in."""
    table, named = profiles.table, chosen.columns
    roles = assign_roles(table, named)
    if roles.get("counts"):
        return _row_per_item(profiles, chosen, roles).but(people="unnamed")
    if not roles.get("annotators") and (choices := _best_worst(table, chosen, roles)):
        return choices
    if roles.get("annotators"):
        return _row_per_item(profiles, chosen, roles)
    if chosen.people == "columns":
        roles = assign_roles(table, {"annotator": [], "label": [], "question": []} | named)
    elif chosen.people == "unnamed":
        roles = assign_roles(table, {"annotator": []} | named)
    elif roles.get("annotator") or roles.get("items") or chosen.people == "rows":
        return _people_in_rows(profiles, chosen, roles)
    if chosen.people != "unnamed" and not named.get("label") and (found := find_annotators(profiles, roles)):
        return _row_per_item(profiles, chosen, roles | {"annotators": found})
    if not roles.get("label"):
        raise _unknown(profiles, chosen, roles, "no judgments were recognised")
    _require_items(profiles, chosen, roles)
    items = trimmed(cells_of(table, roles, "item") or cells_of(table, roles, "text"))
    targets = cells_of(table, roles, "target") or items
    repeated = len(set(zip(items, targets, strict=True))) < len(items)
    if repeated and "annotator" not in roles and not roles.get("question"):
        unknown = _unknown(
            profiles, chosen, roles, "items occur more than once, but no column of annotators was recognised"
        )
        unknown.readings.append(reading("The file names no annotators", people="unnamed"))
        raise unknown
    return chosen.with_roles(roles).but(people="unnamed")


def candidates(profiles: Profiles, roles: Roles) -> list[str]:
    """The columns that have no role, and whose names do not rule them out as annotators."""
    table = profiles.table
    free = without_role(table, roles)
    return [name for name in free if not is_named_otherwise(name) and not is_numbering(table, name)]


def find_annotators(profiles: Profiles, roles: Roles) -> list[str]:
    """The largest set of columns that draw on the same labels, or none. A `label` beside them is their gold."""
    names = candidates(profiles, roles)
    found = next(iter(sharing_labels(profiles, names + roles.get("label", []))), [])
    if roles.get("label") and roles["label"][0] not in found:
        return []
    found = list(filter(set(found).__contains__, names))
    numbered = [group for group in numbered_series(names) if set(group) & set(found)]
    if len(numbered) == 1 and 2 * len(numbered[0]) >= len(found):
        return numbered[0]
    return found if len(found) > 1 else []


def _row_per_item(profiles: Profiles, chosen: Layout, roles: Roles) -> Layout:
    table, first = profiles.table, profiles.table.columns[0]
    if not roles.get("text") and roles.get("question"):
        roles["text"] = roles["question"]
    for role in ("annotator", "label", "question", "time", "best", "worst", "items"):
        roles.pop(role, None)
    if "item" not in roles and first in without_role(table, roles):
        cells = list(filter(None, trimmed(table.column(first))))
        # An empty or repeated cell among ids is a flaw that the doubts will name.
        if len(set(cells)) == len(table) or (len(table) > 5 and len(set(cells)) > 0.8 * len(table)):
            is_text = not roles.get("text") and any(cell.count(" ") > 2 for cell in cells)
            roles["text" if is_text else "item"] = [first]
    if "text" not in roles:
        prose = [one.name for one in profiles.of(without_role(table, roles)[:MOST_TRIED]) if one.is_prose]
        # Remarks are few, and a text stands in every row.
        whole = [name for name in prose if all(" " in key for key in profiles[name].keys)]
        if texts := [name for name in prose if name.casefold().startswith("text")] or whole * (
            len(whole) == 1
        ):
            roles["text"] = texts[:1]
    return chosen.with_roles(roles).but(people="columns")


def _people_in_rows(profiles: Profiles, chosen: Layout, roles: Roles) -> Layout:
    table, named = profiles.table, chosen.columns
    by_choice = chosen.people == "rows" and not roles.get("annotator")
    if by_choice and not roles.get("items") and not roles.get("label"):
        # What looked like the items' ids are the people's.
        roles = assign_roles(table, {"item": [], "text": [], "label": []} | named)
        first = table.columns[0]
        cells = trimmed(table.column(first))
        groups = sharing_labels(profiles, table.columns)
        is_id = (
            is_numbering(table, first) or not groups or first not in groups[0] or is_named_otherwise(first)
        )
        if "annotator" not in named and is_id and len(set(cells)) > 0.8 * len(cells):
            roles["annotator"] = [first]
    if roles.get("annotator") and roles.get("item") == [table.find("id")] and not roles.get("label"):
        people = cells_of(table, roles, "annotator")
        if "item" not in named and len(set(people)) == len(people) > 1:
            roles["details"] = roles.get("details", []) + roles.pop("item")
    if not any(map(roles.get, ("label", "item", "text", "items"))):
        roles["items"] = find_annotators(profiles, roles)
    if roles.get("items"):
        kept: Roles = {
            role: roles[role] for role in ("annotator", "items", "details", "ignored") if role in roles
        }
        return chosen.with_roles(kept).but(people="rows")
    if not roles.get("label") and len(others := without_role(table, roles)) == 1:
        roles["label"] = others
    if not roles.get("label"):
        raise _unknown(profiles, chosen, roles, "the column of labels was not recognised")
    if "item" not in named and _ids_count_judgments(table, roles):
        roles["item"] = []
    _require_items(profiles, chosen, roles)
    return chosen.with_roles(roles).but(people="rows")


def _require_items(profiles: Profiles, chosen: Layout, roles: Roles) -> None:
    if not any(map(roles.get, ("item", "text", "question"))):
        raise _unknown(profiles, chosen, roles, "the column of items was not recognised")


def _unknown(profiles: Profiles, chosen: Layout, roles: Roles, problem: str) -> UnknownColumns:
    return UnknownColumns(profiles.table, problem, likely_readings(profiles, roles, chosen.columns))


def _ids_count_judgments(table: Table, roles: Roles) -> bool:
    """Whether a column `id` is new in every row while the texts come again and again."""
    if roles.get("item") != [table.find("id")]:
        return False
    ids, texts = cells_of(table, roles, "item"), cells_of(table, roles, "text")
    return bool(texts) and all(texts) and len(set(ids)) == len(ids) >= 1.5 * len(set(texts))


def _best_worst(table: Table, chosen: Layout, roles: Roles) -> Layout | None:
    layout = chosen.with_roles(roles).but(shape="bws", people="rows" if roles.get("annotator") else "unnamed")
    if roles.get("tuple"):
        return layout
    shown = roles.get("items") or find_tuple_columns(table)
    if shown and (
        chosen.shape == "bws"
        or ((roles.get("best") or roles.get("worst")) and not chosen.columns.get("label"))
    ):
        return layout.but(columns={"items": shown})
    if chosen.shape in (None, "bws") and "tuple" not in roles and (name := _tuples_by_row(table, layout)):
        return layout.but(columns={"tuple": [name]})
    return layout if chosen.shape == "bws" else None


def _tuples_by_row(table: Table, layout: Layout) -> str | None:
    """The column by which each annotator's rows fall into groups with one best and one worst item."""
    roles = layout.columns
    ids = roles.get("item", []) if roles.get("text") else []
    names = [*without_role(table, roles), *roles.get("question", []), *ids][:MOST_TRIED]
    marks = marked_choices(table, layout) if names else []
    if None in marks or "" not in marks:
        return None
    people = cells_of(table, roles, "annotator") or [""] * len(table)
    for name in names:
        keys = list(zip(people, table.column(name), strict=True))
        chosen = Counter((key, mark) for key, mark in zip(keys, marks, strict=True) if mark)
        tuples = len(set(keys))
        if tuples >= FEWEST_TUPLES and set(chosen.values()) == {1} and len(chosen) >= 1.8 * tuples:
            return name
    return None


def likely_readings(profiles: Profiles, roles: Roles, named: Roles) -> list[Reading]:
    """The more the annotators of a reading agree, the likelier it is. What the user has `named` stays."""
    fixed = {name for names in named.values() for name in names}
    table = profiles.table
    free = [name for name in table.columns if name not in fixed and not is_numbering(table, name)]
    guesses = [
        (agreement_across(profiles.of(group)), as_annotators(group))
        for group in sharing_labels(profiles, free)[:MOST_GUESSES]
        if len(group) > 1
    ]
    guesses += long_readings(profiles, roles, named)
    return [guess for _, guess in sorted(guesses, key=lambda pair: -pair[0])[:MOST_GUESSES]]


def as_annotators(names: list[str]) -> Reading:
    return reading(f"The annotators are {listing(names, 8)}", columns={"annotators": names})


def long_readings(profiles: Profiles, roles: Roles, named: Roles) -> list[tuple[float, Reading]]:
    """Every choice of an item, an annotator and a label in which hardly anybody judges an item twice."""
    table = profiles.table
    columns = profiles.of(table.columns[:MOST_COLUMNS])
    # Two columns of measurements have no pair twice either.
    repeating = [
        one
        for one in columns
        if 1 < len(one.counts) <= max(0.7 * one.size, min(one.size - 1, 5)) and one.size > 0.9 * profiles.rows
    ]
    pairs = [
        (item, person)
        for item, person in permutations(repeating, 2)
        if len(set(zip(item.keys, person.keys, strict=True))) > 0.95 * profiles.rows
    ]
    found = []
    for label in (
        one for one in columns if one.is_numeric or one.is_categorical or (one.size < 8 and not one.is_prose)
    ):
        for item, person in pairs:
            guess = {"item": [item.name], "annotator": [person.name], "label": [label.name]}
            fits = all(
                role not in named or list(map(table.find, named[role])) == guess[role] for role in guess
            )
            if fits and label is not item and label is not person:
                usual = sum(roles.get(role) == names for role, names in guess.items())
                # A column that describes the item agrees perfectly, and is seldom what people answered.
                alike = agreement_within(item.keys, label.keys)
                score = usual + (alike if alike < 1 else 0) + 0.1 * (len(item.counts) > len(person.counts))
                words = (
                    f"'{item.name}' is the item, '{person.name}' the annotator and '{label.name}' the label"
                )
                found.append((score, reading(words, columns=guess)))
    return sorted(found, key=lambda pair: -pair[0])
