"""Likely readings of a table whose columns' names say too little."""

from itertools import permutations

from studies.judgments.guesses.coders import is_numbering, sharing_labels
from studies.judgments.guesses.profiles import Profiles, agreement_across, agreement_within
from studies.judgments.layout import Roles
from studies.judgments.questions import Reading, reading
from studies.tables.table import listing

MOST_COLUMNS = 12
MOST_GUESSES = 3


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
