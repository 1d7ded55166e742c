"""The forms of an upload's page. They show what was recognised, and only what differs from that is a choice."""

from functools import cached_property
from typing import Any, get_args

from django import forms

from studies.documents.reading import MAX_BYTES, validated
from studies.judgments import Layout
from studies.judgments.arguments import read_layout
from studies.languages.tags import language_of
from studies.models import Upload
from studies.preparation.plan import EmojiLanguage, Length, NearDuplicates, Sample
from studies.uploads.actions import COMPANIONS
from studies.uploads.choices import FRAMING, Choices
from studies.uploads.judgments.contributions import open_to_files
from studies.uploads.judgments.fitting import coder_named_by
from studies.uploads.judgments.planning import importing_kinds
from studies.uploads.layout_form import NUMERIC, OPEN, LayoutForm, WordsField
from studies.uploads.storage import as_one_file
from studies.web.forms import NamedFileField, cleaned
from studies.web.options import BoxesField, option

PSEUDONYMS = [("", "Hide platform ids"), (True, "Replace with pseudonyms"), (False, "Keep as they are")]
DECIMAL = forms.TextInput({"inputmode": "decimal"})


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(NamedFileField):
    def clean(self, data: Any, initial: Any = None) -> Any:
        return as_one_file([NamedFileField.clean(self, file) for file in data or [None]])


class FilesForm(forms.Form):
    file = FilesField(label="", widget=FilesInput)


class ColumnForm(forms.Form):
    column = forms.IntegerField()


class OptionalForm(forms.Form):
    """Whatever is left open is recognised from the file."""

    def __init__(self, upload: Upload, data: Any = None, files: Any = None, **options: Any) -> None:
        super().__init__(data, files, auto_id="%s")
        self.upload, self.preview = upload, upload.preview or {}
        for field in self.fields.values():
            field.required = False


class PreparationForm(OptionalForm):
    keep = WordsField(
        label="Keep texts with any of", widget=forms.TextInput({"placeholder": "bike lane, cycl*, #traffic"})
    )
    drop = WordsField(label="Drop texts with any of")
    strip_hashtags = WordsField(
        label="Strip these hashtags from the end",
        widget=forms.TextInput({"placeholder": "The query’s hashtags, or * for all"}),
    )
    replace_links = forms.BooleanField(label="Replace links with [link]")
    replace_users = forms.BooleanField(label="Replace user names with @user")
    outliers = forms.BooleanField(label="Drop unusually short and long texts")
    min = option(Length, "min", "Fewest characters", widget=NUMERIC)
    max = option(Length, "max", "Most characters", widget=NUMERIC)
    spell_emoji = forms.ChoiceField(
        label="Emoji",
        choices={"": "Leave as they are"}
        | {code: f"Spell out in {language_of(code).name}" for code in get_args(EmojiLanguage)},
    )
    near = forms.ChoiceField(
        label="Near-duplicates", choices={"": "Ignore", "all": "Mark groups", "first": "Keep the first"}
    )
    similarity = option(NearDuplicates, "similarity", "Similarity from", widget=DECIMAL)
    size = option(
        Sample, "size", "Sample size", widget=forms.TextInput(NUMERIC.attrs | {"placeholder": "All"})
    )
    seed = option(Sample, "seed", "Seed", widget=NUMERIC)
    allocation = forms.ChoiceField(
        label="Share of each stratum", choices={"proportional": "Proportional", "equal": "Equal"}
    )

    def __init__(self, upload: Upload, **options: Any) -> None:
        super().__init__(upload, **options)
        plan, mapping = upload.choices.get("prepare", {}), self.preview["mapping"]
        for step in ("keywords", "length", "sample"):
            plan = plan | (plan.get(step) or {})
        near = plan.get("near_duplicates")
        self.initial = plan | ({"near": near["keep"], "similarity": near["similarity"]} if near else {})
        taken = (mapping.get("text"), mapping.get("id"))
        strata = [(name, name) for name in self.preview["columns"][:50] if [name] not in taken]
        self.fields["by"] = BoxesField(choices=strata)

    def plan(self) -> dict[str, Any]:
        def given(*names: str) -> dict[str, Any]:
            return {
                name: fields[name] for name in names if self[name].data and fields[name] not in (None, [])
            }

        fields = cleaned(self)
        return given("strip_hashtags", "replace_links", "replace_users", "spell_emoji") | {
            "keywords": given("keep", "drop") or None,
            "length": given("min", "max", "outliers") or None,
            "near_duplicates": {"keep": fields["near"], **given("similarity")} if fields["near"] else None,
            "sample": given("size", "by", "allocation", "seed") if given("size") else None,
        }


class RoundForm(OptionalForm):
    add_to = forms.CharField(label="Goes into", empty_value=None, widget=forms.Select)
    kind = forms.CharField(empty_value=None, show_hidden_initial=True, widget=forms.Select)
    round = forms.CharField(
        label="Short name",
        max_length=50,
        empty_value=None,
        show_hidden_initial=True,
        widget=forms.TextInput({"autocapitalize": "off"}),
    )
    target = forms.CharField(label="Target, if the file has none")
    id_prefix = forms.CharField(
        label="Prefix for item ids",
        max_length=50,
        widget=forms.TextInput({"placeholder": "None", "autocapitalize": "off"}),
    )
    pseudonyms = forms.NullBooleanField(label="Annotators’ ids", widget=forms.Select(choices=PSEUDONYMS))

    def __init__(self, upload: Upload, **options: Any) -> None:
        super().__init__(upload, **options)
        chosen, kind = upload.choices, self.preview.get("kind")
        self.initial = chosen | {"kind": kind, "round": chosen.get("round") or self.preview.get("round")}
        self.initial["target"] = chosen.get("settings", {}).get("target")
        self.rounds = [(one.slug, one.title) for one in open_to_files(upload.study)]
        kinds = [(one.name, one.title) for one in importing_kinds().values()]
        self.fields["add_to"].widget.choices = [("", "A new round"), *self.rounds]
        self.fields["kind"].widget.choices = kinds if kind else OPEN + kinds

    def changes(self, choices: dict[str, Any]) -> dict[str, Any]:
        fields = cleaned(self)
        changes = {name: fields[name] for name in ("add_to", "pseudonyms", "id_prefix")}
        if fields["add_to"] or choices["add_to"]:
            return changes | {"kind": None, "round": None, "title": "", "settings": {}}
        changes |= {name: fields[name] for name in ("kind", "round") if name in self.changed_data}
        if "kind" in changes:
            # A target or a level that was chosen for another kind goes with that kind.
            return changes | {"settings": {}, "layout": choices["layout"] | {"level": None}}
        return changes | {"settings": {"target": fields["target"]} if fields["target"] else {}}


class ChoicesForm(OptionalForm):
    """All that the page sends. It gives the upload's new `choices`, and the `files` that go with it."""

    content = forms.CharField()
    answer = forms.CharField()
    repeated_texts = forms.ChoiceField(
        label="Texts that the study has already",
        choices={"keep": "Import them again", "skip": "Leave them out"},
    )
    saved = NamedFileField()
    items = NamedFileField()
    participants = NamedFileField()

    def __init__(self, upload: Upload, first_column: int, **options: Any) -> None:
        super().__init__(upload, **options)
        self.first_column = first_column
        self.initial["repeated_texts"] = "skip" if self.preview.get("counts", {}).get("skipped") else "keep"

    @cached_property
    def preparation(self) -> PreparationForm:
        return PreparationForm(self.upload, data=self.data or None)

    @cached_property
    def round(self) -> RoundForm:
        return RoundForm(self.upload, data=self.data or None)

    def clean_saved(self) -> Layout | None:
        file = self.cleaned_data["saved"]
        return read_layout(file[0], file[1].read(MAX_BYTES + 1)) if file else None

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return {}
        fields = self.cleaned_data
        files = {part: file for part in COMPANIONS if (file := fields.pop(part))}
        return {"choices": validated(Choices, self._choices(**fields)), "files": files}

    def _choices(
        self, content: str, answer: str, repeated_texts: str, saved: Layout | None
    ) -> dict[str, Any]:
        kept = Choices.model_validate(self.upload.choices).model_dump(mode="json")
        if not content:
            return kept
        if content != self.preview.get("content"):
            place = {key: kept["layout"][key] for key in FRAMING if key != "sheets"}
            return {"content": content, "layout": place}
        choices = kept | _reading(kept, LayoutForm(self.upload, self.data, self.first_column))
        choices |= {"prepare": self.preparation.plan()} if content == "items" else self.round.changes(choices)
        if repeated_texts not in ("", self.initial["repeated_texts"]):
            choices["repeated_texts"] = repeated_texts
        if saved:
            coder = {"annotator": choices["layout"]["annotator"]}
            choices |= {"layout": coder | saved.decided(), "columns": {}, "kind": None}
        choices |= _pressed(self.upload, choices, answer)
        same = validated(Choices, choices) == Choices.model_validate(kept)
        return choices if same else choices | {"content": content}


def _reading(kept: dict[str, Any], form: LayoutForm) -> dict[str, Any]:
    changes, chosen = form.changed_layout(), kept["layout"]["columns"] | kept["columns"]
    layout, columns = kept["layout"] | changes, form.changed_columns(chosen)
    if "level" in changes:
        return {"layout": layout | {"columns": columns}, "columns": {}, "kind": None}
    if columns == chosen:
        return {"layout": layout}
    if form.content == "items":
        return {"layout": layout, "columns": columns}
    return {"layout": layout | {"columns": columns}, "columns": {}}


def _pressed(upload: Upload, choices: dict[str, Any], answer: str) -> dict[str, Any]:
    """A button that settles something at once: one of a question's readings, or a suggestion."""
    preview, layout = upload.preview or {}, choices["layout"]
    readings = {str(number): one["layout"] for number, one in enumerate(preview.get("readings", ()))}
    answers: dict[str, dict[str, Any]] = {
        "ordinal": {"layout": layout | {"level": "ordinal"}, "kind": None, "settings": {}},
        "coder": {"layout": layout | {"annotator": coder_named_by(upload.name)}},
        "no-header": {"layout": layout | {"header": 0}, "columns": {}},
        "skip-empty": {"empty_texts": "skip"},
        "afresh": {"layout": {}, "columns": {}, "kind": None, "empty_texts": None},
    }
    return {"layout": readings[answer]} if answer in readings else answers.get(answer, {})
