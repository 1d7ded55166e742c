"""The forms that train, evaluate and try a model. Its fields come from the registry, so a new model needs none here."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from classifiers.estimators import registry
from classifiers.estimators.neural import extra
from classifiers.estimators.recipe import FEATURE_SETS, NO_GROUPS
from classifiers.files.sources import GoldColumn, sources_of
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, SelfTraining, TrainingOptions
from classifiers.training.queries import comparable, models_of, source_of
from classifiers.training.recipes import OWN_OPTIONS
from gold.models import Release
from studies.web.forms import FileForm, IdField, MultilineField
from studies.web.options import BoxesField, MenuField, filled, option, schema_field

SETTING = "setting-"
TEST_SPLIT = "test"
"""The choice in the list of groups that stands for the release's test split."""


class EvaluationForm(forms.Form):
    """Gives the keys of `EvaluationOptions`."""

    group = MenuField(label="Hold out")
    folds = option(EvaluationOptions, "folds", "Folds")
    learning_curve = option(
        EvaluationOptions, "learning_curve", "Learning curve: would more labels help?", initial=True
    )
    ablation = option(EvaluationOptions, "ablation", "Ablation: which feature sets matter?")
    cross_target = option(
        EvaluationOptions, "cross_target", "Cross-target: does one target’s model fit the others?"
    )
    compare = MenuField(label="Paired test against")

    def offer(self, source: GoldColumn, rivals: list[TrainedModel]) -> None:
        groups = {"": "Each fold in turn"} | {column: f"Each “{column}” in turn" for column in source.groups}
        split = {TEST_SPLIT: "The release’s test split"} if source.test_items else {}
        others = {str(rival.pk): f"{rival}: {rival.options['model']}" for rival in rivals}
        self.fields["group"].widget.choices = groups | split
        self.fields["compare"].widget.choices = {"": "No other model"} | others

    def clean(self) -> dict[str, Any]:
        options = filled({name: self.cleaned_data.get(name) for name in EvaluationForm.base_fields})
        return options | {"group": None, "test": True} if options.get("group") == TEST_SPLIT else options


class FurtherEvaluationForm(EvaluationForm):
    def __init__(self, model: TrainedModel, **options: Any) -> None:
        last = model.options["evaluation"]
        super().__init__(initial=last | {"group": TEST_SPLIT} if last.get("test") else last, **options)
        self.offer(source_of(model), [other for other in models_of(model.study) if comparable(model, other)])


class TrainingForm(EvaluationForm):
    """Gives the keys of `TrainingOptions`. The release, the source and the model decide on the other fields."""

    release = MenuField()
    source = MenuField(label="Predict")
    model = MenuField()
    features = BoxesField(label="Feature sets", choices=FEATURE_SETS)
    lexicons = BoxesField(label="Your lexicons")
    reference = MenuField(label="Similarity to a reference corpus")
    specific = BoxesField(label="Columns with the stances on specific targets")
    columns = BoxesField(label="Every text to be labelled will need these too")
    seed = option(TrainingOptions, "seed", "Seed")
    self_training = forms.BooleanField(
        label="Also learn from the unlabelled items that the model is surest of, equally many of each label",
        required=False,
    )
    threshold = option(SelfTraining, "threshold", "Least confidence")
    cap = option(SelfTraining, "cap", "Most items per label")
    model_name, self_trains, needs_unlabelled = "", False, False

    def __init__(self, releases: list[Release], resources: list[Resource], **options: Any) -> None:
        super().__init__(**options)
        release = self._choose("release", {str(one.number): one for one in releases})
        self.fields["release"].widget.choices = {one.number: f"Release {one.number}" for one in releases}
        sources = {one.key: one for one in (sources_of(release) if release else [])}
        self.fields["source"].widget.choices = {key: one.title for key, one in sources.items()}
        if source := self._choose("source", sources):
            self.offer(source, [])
            self._offer_models(source)
            self._offer_settings(source, resources)

    @property
    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(SETTING)]

    def clean(self) -> dict[str, Any]:
        fields = filled(self.cleaned_data)
        round, _, label = fields.get("source", "").partition("/")
        settings = {name.removeprefix(SETTING): fields[name] for name in fields if name.startswith(SETTING)}
        limits = {name: fields.get(name) for name in SelfTraining.model_fields}
        return {name: fields.get(name) for name in TrainingOptions.model_fields} | {
            "round": round or None,
            "label": label or None,
            "settings": settings,
            "self_training": limits if fields["self_training"] or self.needs_unlabelled else None,
            "evaluation": super().clean(),
        }

    def _choose(self, name: str, offered: dict[str, Any]) -> Any:
        """What was chosen so far or, if that no longer fits the choices before it, the first on offer."""
        chosen = self.data.get(name, self.initial.get(name))
        self.initial[name] = key = chosen if chosen in offered else next(iter(offered), "")
        return offered.get(key)

    def _offer_models(self, source: GoldColumn) -> None:
        """What is installed: the default first, and the replications of published systems last."""
        default = registry.best_model(source.tasks[0])
        fitting = {name: entry for name, entry in registry.MODELS.items() if entry.task in source.tasks}
        names = [name for name in dict.fromkeys([default, *fitting]) if fitting[name].installed]
        menu: dict[str, Any] = {}
        for name in sorted(names, key=lambda name: bool(fitting[name].replicates)):
            cited = fitting[name].replicates
            group = menu.setdefault("Replications of published systems", {}) if cited else menu
            group[name] = f"{name}: {fitting[name].description}" + (f" ({cited})" if cited else "")
        self.fields["model"].widget.choices = menu
        self.model_name = self._choose("model", {name: name for name in names})
        estimator = registry.estimator_class(self.model_name)
        self.self_trains = estimator.self_trains and not estimator.adapts
        self.needs_unlabelled = estimator.needs_unlabelled
        if len(names) < len(fitting):
            self.fields["model"].help_text = f"A neural model {extra.MISSING}".replace("`", "")
        elif fitting[self.model_name].neural:
            slow = "A neural model downloads its encoder once, and without a GPU can train for many minutes."
            self.fields["model"].help_text = slow

    def _offer_settings(self, source: GoldColumn, resources: list[Resource]) -> None:
        settings = registry.describe_settings(self.model_name)
        uploaded = {use: {one.name: one.name for one in resources if one.use == use} for use in Resource.Use}
        self.fields["lexicons"].widget.choices = uploaded[Resource.Use.LEXICON]
        self.fields["reference"].widget.choices = {"": "None"} | uploaded[Resource.Use.REFERENCE]
        for name in ("columns", "specific"):
            self.fields[name].widget.choices = {column: column for column in source.columns}
        for name in {*OWN_OPTIONS} - {*settings, "seed"}:
            del self.fields[name]
        self.initial["features"] = settings.get("features", {}).get("default")
        self.initial["specific"] = source.specific
        for key, schema in settings.items():
            if key not in (*OWN_OPTIONS, "min_group"):
                label, hint = key.replace("_", " ").capitalize(), schema.get("description", "")
                self.fields[SETTING + key] = schema_field(schema, label=label, help_text=hint)
        if "min_group" in settings:
            self.fields[f"{SETTING}group"] = MenuField(
                label="Groups of annotators",
                choices={name: name for name in source.attributes} | {NO_GROUPS: "None"},
                help_text="By an attribute in the release, which leaves out small groups.",
            )


class TrialForm(forms.Form):
    """A field for each input of a trained model."""

    prefix = "try"

    def __init__(self, about: dict[str, Any], **options: Any) -> None:
        super().__init__(**options)
        for number, name in enumerate(about["inputs"], 1):
            attributes = {"id": f"try-{number}", "dir": "auto"}
            long = name in ("text", "thread")
            widget = forms.Textarea({**attributes, "rows": 2}) if long else forms.TextInput(attributes)
            self.fields[name] = MultilineField(
                label=capfirst(name), required=False, strip=False, widget=widget
            )
        if about["targets"]:
            self.fields["target"] = MenuField(choices={target: target for target in about["targets"]})
        if "annotator" in about.get("optional_inputs", ()):
            hint = "As the release names them. Leave it empty for a group, or for everyone."
            self.fields["annotator"] = forms.CharField(required=False, help_text=hint)
        if groups := about.get("groups"):
            self.fields["group"] = MenuField(choices={"": "Everyone"} | {name: name for name in groups})


class ResourceForm(FileForm):
    use = MenuField(choices=Resource.Use.choices, widget=forms.Select({"aria-label": "What the file is"}))


class RemoveResourceForm(forms.Form):
    use = MenuField()
    resource = IdField()
