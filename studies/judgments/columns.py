"""Which column plays which role."""

from collections.abc import Iterable, Mapping, Sequence

from studies.errors import Refusal
from studies.judgments.layout import Roles
from studies.tables import Table, column_key, listing

Columns = Mapping[str, str | Sequence[str]]

# The usual names for each role, the likeliest first.
SYNONYMS = {
    "item": "item itemid unit unitid instance instanceid task taskid tweetid commentid postid textid docid "
    "documentid sentenceid statementid assertionid sampleid exampleid id doc",
    "annotator": "annotator annotatorid annotatorname worker workerid rater raterid coder coderid "
    "participant participantid judge judgeid labeler labeller voter voterid respondent respondentid "
    "prolificpid user userid",
    "label": "label stance answer judgment judgement annotation vote response rating value code category "
    "class choice agreement agree score sentiment",
    "question": "question",
    "text": "text tweet sentence statement assertion commentbody body content post",
    "target": "target",
    "topic": "topic issue",
    "time": "time timestamp answeredat submittedat submittime createdat datetime date",
    "best": "best bestitem most mostitem",
    "worst": "worst worstitem least leastitem",
}
FURTHER_ROLES = {
    "annotators": "a column for each annotator",
    "items": "a column for each item, or for each item of a tuple",
    "questions": "further questions",
    "counts": "a column for each label, with the number of people who chose it",
    "tuple": "what tells the tuples apart, where best–worst judgments have a row for each item",
    "details": "what describes an item or an annotator",
    "ignored": "what is not read",
}
SEVERAL = ("item", *FURTHER_ROLES)
"""The roles that take several columns."""
ROLES = (*SYNONYMS, *FURTHER_ROLES)
ITEM_ROLES = ("text", "target", "topic")
LATER, CHANGE = "later", "change"
"""In our own tables: what became of a blind answer after a discussion, and how a later answer relates to it."""
NOT_OFFERED = "not_offered"
"""In our own tables, beside a set of labels: the options that its codebook lacked."""
CODEBOOK_VERSION, REPLACED_UNDER = "codebook_version", "replaced_under"
ORIGINAL = ".original"
"""It ends the name of a column that has answers as they were given, before labels were merged."""
INSTRUCTIONS_VERSION = "instructions_version"
"""A column of released judgments that says nothing about the item, the annotator or their answer."""
USUAL_NAMES = [name for names in SYNONYMS.values() for name in names.split()]


def check_roles(columns: Columns) -> None:
    if unknown := [role for role in columns if role not in ROLES]:
        raise Refusal(f"A column cannot be named as {listing(unknown)}. The roles are {', '.join(ROLES)}.")


def usual_name(names: Iterable[str], role: str) -> str | None:
    """The one of these names that is the likeliest for the role, if any is usual for it."""
    keys = {column_key(name): name for name in names}
    return next((keys[usual] for usual in SYNONYMS[role].split() if usual in keys), None)


def assign_roles(table: Table, named: Roles) -> Roles:
    """The columns that the user named, then those with a usual name. A role named as nothing stays empty."""
    roles: Roles = {}
    taken: dict[str, str] = {}
    for role, names in named.items():
        if role in SEVERAL and len(names) == 1 and not table.find(names[0]):
            names = names[0].split(",")
        if role not in SEVERAL and len(names) > 1:
            raise Refusal(f"Name one column as {role}, not {len(names)}.")
        if role in ("details", "ignored"):
            names = list(filter(table.find, names))
        roles[role] = [table.require(name) for name in names]
        for column in roles[role]:
            if column in taken and {taken[column], role} != {"item", "text"}:
                raise Refusal(f"{table.name}: '{column}' is named twice, as {taken[column]} and as {role}.")
            taken[column] = role
    for role, usual in SYNONYMS.items():
        free = [column for column in map(table.find, usual.split()) if column and column not in taken]
        if free and role not in roles:
            roles[role] = free[:1]
            taken[free[0]] = role
    return roles


def cells_of(table: Table, roles: Roles, role: str) -> list[str]:
    """A role's cells. An id that takes several columns is empty only if all of them are."""
    columns = [table.column(name) for name in roles.get(role, ())]
    if len(columns) < 2:
        return columns[0] if columns else []
    parts = zip(*(map(str.strip, cells) for cells in columns), strict=True)
    return [" / ".join(cells) if any(cells) else "" for cells in parts]


def without_role(table: Table, roles: Roles) -> list[str]:
    taken = {
        INSTRUCTIONS_VERSION,
        CODEBOOK_VERSION,
        *(column for columns in roles.values() for column in columns),
    }
    return [column for column in table.columns if column not in taken]
