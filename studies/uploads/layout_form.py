"""The mapping screen's fields. They show what was proposed, and only what differs from that is a choice."""

import csv
import re
from typing import Any

from django import forms

from studies.errors import Refusal
from studies.judgments.arguments import as_line, renamed
from studies.judgments.columns import SEVERAL
from studies.judgments.layout import Roles
from studies.models import Upload
from studies.web.forms import valid_fields

COLUMNS_AT_ONCE = 30
MOST_SHEETS = 100
ROLE_NAMES = {
    "items": {
        "": "Further column",
        "text": "Text",
        "id": "Id",
        "text2": "Second text",
        "target": "Target",
        "topic": "Topic",
        "parent": "Replies to",
        "image": "Image file",
    },
    "judgments": {
        "": "Not decided",
        "item": "Item id",
        "text": "Text",
        "annotators": "One person’s labels",
        "annotator": "Who judged",
        "label": "What they answered",
        "items": "Answers on one item",
        "questions": "Further question",
        "question": "Which question",
        "counts": "Count of a label",
        "target": "Target",
        "topic": "Topic",
        "time": "Time",
        "best": "Best",
        "worst": "Worst",
        "tuple": "Which tuple",
        "details": "Detail",
        "ignored": "Not read",
    },
}
RIVALS = {
    "annotators": ("annotator", "label", "items", "counts"),
    "counts": ("annotator", "label", "items", "annotators"),
    "annotator": ("annotators", "counts"),
    "label": ("annotators", "counts"),
    "items": ("annotators", "counts"),
}
"""A role, and the earlier choices that would keep it from taking effect."""
RENAMING = {"encoding", "separator", "sheets", "header", "header_rows", "plain"}
"""After these the columns may have other names."""
MAY_BE_EMPTY = ("missing", "label_separator")
ENCODINGS = (
    "UTF-8 UTF-16 Windows-1250 Windows-1251 Windows-1252 Windows-1253 Windows-1254 Windows-1255 Windows-1256 "
    "Windows-1257 ISO-8859-1 ISO-8859-2 ISO-8859-15 MAC-ROMAN KOI8-R SHIFT_JIS EUC_KR GB18030 BIG5"
)
NUMERIC = forms.TextInput({"inputmode": "numeric"})
OPEN = [("", "As the file suggests")]


class Values(forms.CharField):
    """With commas between them, and quotation marks around one that holds a comma."""

    def prepare_value(self, value: Any) -> Any:
        return as_line(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        line = " ".join((value or "").splitlines())[: csv.field_size_limit()]
        return [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True), []) if cell.strip()]


class WordsField(forms.CharField):
    between, splitting = ", ", r"[,\n]|\s(?=#)"

    def prepare_value(self, value: Any) -> Any:
        return self.between.join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [word.strip() for word in re.split(self.splitting, value or "") if word.strip()]


class Lines(WordsField):
    widget = forms.Textarea({"rows": 4})
    between, splitting = "\n", r"[\r\n]"


class Pairs(Lines):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(" = ".join, value.items())) if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Any:
        return renamed(super().to_python(value)) or None


def _choice(label: str, *options: tuple[str, str]) -> forms.Field:
    return forms.CharField(label=label, strip=False, widget=forms.Select(choices=[*OPEN, *options]))


class RangeForm(forms.Form):
    prefix = "range"
    first = forms.IntegerField(widget=NUMERIC)
    last = forms.IntegerField(widget=NUMERIC)
    role = forms.ChoiceField(
        choices=[pair for pair in ROLE_NAMES["judgments"].items() if pair[0] in SEVERAL], initial="annotators"
    )


class LayoutForm(forms.Form):
    annotator = forms.CharField(label="Whose judgments these are", max_length=200)
    level = _choice(
        "Level of the labels",
        ("nominal", "Nominal: categories"),
        ("ordinal", "Ordinal: in an order"),
        ("interval", "Interval: equal steps"),
        ("ratio", "Ratio: from a true zero"),
    )
    people = _choice(
        "Where the people are",
        ("rows", "In the rows"),
        ("columns", "A column each"),
        ("sheets", "A sheet each"),
        ("files", "A file each"),
        ("unnamed", "Not named"),
    )
    header = forms.IntegerField(label="Header row (0 for none)", min_value=0, widget=forms.TextInput)
    header_rows = forms.IntegerField(label="Rows in the header", min_value=1, widget=forms.TextInput)
    skip_rows = Values(label="Rows to skip", widget=forms.TextInput({"placeholder": "None"}))
    missing = Values(
        label="Values for no answer", widget=forms.TextInput({"placeholder": "Only empty cells"})
    )
    decimal = _choice("Decimal mark", (".", "Point: 1.5"), (",", "Comma: 1,5"))
    label_separator = forms.CharField(
        label="Between several labels",
        strip=False,
        widget=forms.TextInput({"placeholder": "One in each cell"}),
    )
    skip_annotators = Values(label="Annotators to leave out", widget=forms.TextInput({"placeholder": "None"}))
    models = Values(label="Annotators who are models", widget=forms.TextInput({"placeholder": "None"}))
    repeats = _choice(
        "If someone judged twice",
        ("last", "The last stands"),
        ("first", "The first stands"),
        ("combine", "They form a set"),
    )
    separator = _choice(
        "Between cells", (",", "Comma"), (";", "Semicolon"), ("\t", "Tab"), ("|", "Pipe"), (" ", "Space")
    )
    encoding = _choice("Encoding", *((name, name) for name in ENCODINGS.split()))
    labels = Lines(label="Labels from the lowest up, one on each line")
    rename = Pairs(label="Values that stand for a label, as in “P = pro”")
    plain = forms.BooleanField(label="Read a tool’s export as a plain table")

    def __init__(self, upload: Upload, data: Any = None, first: int = 0) -> None:
        """`first` is the index of the first of the columns on the screen."""
        self.preview = preview = upload.preview or {}
        self.content, self.columns = preview["content"], preview["columns"]
        self.sample = preview.get("sample") or {"columns": [], "rows": {}, "sheets": [], "accented": []}
        chosen = upload.choices.get("layout") or {}
        layout = {"header_rows": 1, "encoding": self.sample.get("encoding")}
        layout |= {key: one for key, one in chosen.items() if one is not None} | (preview.get("layout") or {})
        layout["annotator"] = preview.get("annotator") or chosen.get("annotator")
        super().__init__(data, initial=layout, label_suffix="", auto_id="%s")
        self.roles: Roles = preview["mapping"] | (preview.get("layout") or {}).get("columns", {})
        self.first = first if 0 <= first < len(self.columns) else 0
        self.shown = range(self.first, min(self.first + COLUMNS_AT_ONCE, len(self.columns)))
        self.range = RangeForm(data, initial={"last": len(self.columns)}, auto_id="%s")
        self._add_sheets()
        self._add_roles()
        for name in ("encoding", "separator"):
            widget, value = self.fields[name].widget, layout.get(name)
            if value and value not in dict(widget.choices):
                widget.choices = [*widget.choices, (value, value)]
        for field in self.fields.values():
            field.required, field.show_hidden_initial = False, True

    def settings(self) -> list[forms.BoundField]:
        """Those that are folded away."""
        names = ["header", "header_rows", "skip_rows"]
        if self.content == "judgments":
            names += [
                "people",
                "missing",
                "decimal",
                "label_separator",
                "skip_annotators",
                "models",
                "repeats",
            ]
        is_text = self.initial["encoding"] or not self.columns
        names += ["separator", *["encoding"] * (not self.doubts_encoding())] if is_text else []
        return [self[name] for name in names]

    def doubts_encoding(self) -> bool:
        return bool(self.sample["accented"])

    def heads(self) -> list[tuple[int, str, forms.BoundField]]:
        return [(place + 1, self.columns[place], self[f"role-{place}"]) for place in self.shown]

    def rows(self) -> list[tuple[str, list[str]]]:
        """A tool's export has other columns once it is unpacked, and those have no cells in the file."""
        place = {name: index for index, name in enumerate(self.sample["columns"])}
        places = [place.get(self.columns[index]) for index in self.shown]
        return [
            (number, ["" if at is None else cells[at] for at in places])
            for number, cells in sorted(self.sample["rows"].items(), key=lambda row: int(row[0]))
            if any(at is not None for at in places)
        ]

    def changed_layout(self) -> dict[str, Any]:
        changed = [name for name in self.changed_data if not name.startswith("role-")]
        for name in changed:
            if name in self.errors:
                raise Refusal(f"{self.fields[name].label}: {self.errors[name][0]}")
        changes = {name: self.cleaned_data[name] for name in changed}
        if isinstance(changes.get("sheets"), str):
            changes["sheets"] = [changes["sheets"]]
        return {
            name: None if one in ("", []) and name not in MAY_BE_EMPTY else one
            for name, one in changes.items()
        }

    def changed_columns(self, chosen: Roles) -> Roles:
        """The columns that were `chosen` before, with the roles that have been given now."""
        if RENAMING.intersection(self.changed_data):
            return {}
        if "people" in self.changed_data:
            return {role: names for role, names in chosen.items() if role not in RIVALS}
        given = {
            self.columns[place]: self.data.get(name, "")
            for place in self.shown
            if (name := f"role-{place}") in self.changed_data
        }
        chosen, shown = dict(chosen), dict(self.roles)
        for column, role in (given | self._range()).items():
            for old in [old for old, names in (shown | chosen).items() if column in names]:
                shown[old] = [name for name in (shown | chosen)[old] if name != column]
                if old in ("details", "ignored"):
                    chosen[old] = [name for name in chosen.get(old, ()) if name != column]
                else:
                    chosen[old] = shown[old]
                # A role that has lost its column to another is looked for again.
                if not chosen[old] and (role or old in ("details", "ignored")):
                    del chosen[old]
            if role:
                chosen = {
                    other: names for other, names in chosen.items() if other not in RIVALS.get(role, ())
                }
                beside = chosen if role in ("details", "ignored") else shown
                shown[role] = chosen[role] = [*(beside.get(role, ()) if role in SEVERAL else ()), column]
        place = {name: index for index, name in enumerate(self.columns)}
        return {
            role: sorted(names, key=lambda name: place.get(name, 0))
            if names != self.roles.get(role)
            else names
            for role, names in chosen.items()
        }

    def _range(self) -> dict[str, str]:
        if "range" not in self.data:
            return {}
        given = valid_fields(self.range)
        if self.range.errors or not 1 <= given["first"] <= given["last"] <= len(self.columns):
            raise Refusal(
                f"Give the numbers of the first and the last column, from 1 to {len(self.columns):,}."
            )
        return dict.fromkeys(self.columns[given["first"] - 1 : given["last"]], given["role"])

    def _add_sheets(self) -> None:
        titles, chosen = self.sample["sheets"], self.initial.get("sheets")
        options = [(title, title) for title in titles]
        if titles and self.content == "items":
            self.fields["sheets"] = forms.ChoiceField(label="Sheet", choices=options)
            self.initial["sheets"] = (chosen or titles)[0]
        elif 0 < len(titles) <= MOST_SHEETS:
            self.fields["sheets"] = forms.MultipleChoiceField(
                choices=options, widget=forms.CheckboxSelectMultiple
            )
            self.initial["sheets"] = chosen or titles

    def _add_roles(self) -> None:
        names = ROLE_NAMES[self.content]
        role_of = {column: role for role, columns in reversed(self.roles.items()) for column in columns}
        for place in self.shown:
            role = role_of.get(self.columns[place], "")
            options = [pair for pair in names.items() if pair[0] or not role or self.content == "items"]
            select = forms.Select(
                {"aria-label": f"Role of {self.columns[place]}", "data-role": role}, options
            )
            self.fields[f"role-{place}"] = forms.CharField(widget=select, initial=role)
