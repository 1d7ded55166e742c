"""Writes the manual's generated reference pages from the schemas, parsers and docstrings of the product."""

import argparse
import inspect
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import django

Schema = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "docs" / "reference"
NOTICE = "<!-- Written by scripts/reference.py. Change the code and run that script; edits here are lost. -->"
STUDY, ROUND = "studies/{study}/", "studies/{study}/rounds/{round}/"
REQUESTS = {
    "Reports": ("post", ROUND + "report/"),
    "Uploads": ("put", STUDY + "uploads/{upload}/"),
    "Releases": ("post", STUDY + "releases/"),
    "Rules for gold": ("put", ROUND + "curation/"),
    "Curators' decisions": ("post", ROUND + "curation/decisions/"),
    "Reviews of assertions": ("post", ROUND + "review/"),
    "Copies of a round": ("post", ROUND + "copy/"),
    "Training": ("post", STUDY + "models/"),
    "Model annotators": ("post", ROUND + "model-annotators/"),
    "Prolific orders": ("post", STUDY + "prolific/orders/"),
}
TYPES = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false"}
LIMITS = {
    "minimum": "from {}",
    "exclusiveMinimum": "above {}",
    "maximum": "up to {}",
    "exclusiveMaximum": "and below {}",
    "maxLength": "{} characters",
    "maxItems": "{} entries",
}
TASKS = {
    "labels": "They learn from the columns `text`, `label` and perhaps `target`.",
    "sets": "They learn from the columns `text`, `labels` and perhaps `target`, where a cell holds several labels.",
    "disagreement": "They learn from every judgment of a text: the columns `item`, `annotator`, `label` and `text`.",
    "scores": "They learn from the columns `text` and `score`.",
    "judgments": "They learn who says what from the columns `item`, `annotator` and `label`.",
    "assertions": "They learn from judgments and the texts in `--items`, and score a text that nobody has judged.",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def codes(words: Iterable[Any]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def link(heading: str) -> str:
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{heading}](#{anchor})"


class KeyTables:
    """A table for each object of a JSON Schema. One that is used in several places is described at the first."""

    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.headings: dict[str, str] = {}
        self.waiting: list[tuple[str, Schema]] = []

    def resolve(self, schema: Schema) -> Schema:
        return self.definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def sections(self, schema: Schema, path: str = "") -> Iterator[str]:
        """The object's table, and then those of the objects in it."""
        yield self.keys(self.resolve(schema), path)
        waiting, self.waiting = self.waiting, []
        for name, inner in waiting:
            yield f"### `{name}`"
            if "description" in inner:
                yield inner["description"]
            # What lies in one variant, as a choice's options do, is also used outside it.
            yield from self.sections(inner, "" if ": " in name else name + ".")

    def keys(self, schema: Schema, path: str) -> str:
        rows = [
            (
                f"`{key}`" + " ✎" * field.get("x-editable", False),
                self.type_of(field, path + key),
                "required" if key in schema.get("required", []) else default_of(field),
                field.get("description") or self.description_within(field),
                limits_of(field.get("anyOf", [field])[0]),
            )
            for key, field in schema["properties"].items()
        ]
        return table(["Key", "Type", "Default", "Meaning", "Limits"], rows)

    def description_within(self, field: Schema) -> str:
        return self.resolve(field.get("anyOf", [field.get("items", field)])[0]).get("description", "")

    def type_of(self, field: Schema, path: str) -> str:
        if "properties" in (inner := self.resolve(field)):
            if field["$ref"] not in self.headings:
                self.headings[field["$ref"]] = f"`{path}`"
                self.waiting.append((path, inner))
            return link(self.headings[field["$ref"]])
        if "discriminator" in inner:
            key, variants = inner["discriminator"]["propertyName"], inner["discriminator"]["mapping"]
            return ", ".join(self.type_of({"$ref": to}, f"{key}: {name}") for name, to in variants.items())
        if "anyOf" in inner:
            return " or ".join(self.type_of(one, path) for one in inner["anyOf"] if one.get("type") != "null")
        if "enum" in inner or "const" in inner:
            return codes(inner.get("enum") or [inner["const"]])
        # A list of types ends with the bare word that may stand for the first.
        name = inner["type"][0] if isinstance(inner.get("type"), list) else inner.get("type")
        if name == "array":
            return f"list of {self.type_of(inner['items'], path)}"
        return TYPES.get(name, "mapping")


def limits_of(field: Schema) -> str:
    # Beyond a million, a limit only keeps a number from overflowing.
    limits = {key: field[key] for key in LIMITS if key in field and field[key] <= 1_000_000}
    return " ".join(LIMITS[key].format(f"{limit:,.10g}") for key, limit in limits.items())


def default_of(field: Schema) -> str:
    default = field.get("default")
    if default in (None, "") or isinstance(default, dict):
        return ""
    if isinstance(default, list):
        return codes(one["key"] if isinstance(one, dict) else one for one in default)
    return codes([default if isinstance(default, str) else json.dumps(default)])


def study_keys() -> Iterator[str]:
    from studies.schema.json_schema import document_schema

    schema = document_schema()
    tables = KeyTables(schema["$defs"])
    round = schema["properties"]["rounds"]["items"]
    tables.headings[round["$ref"]] = "Round"
    yield "# Study keys"
    yield (
        "These are the keys of a [study document](../guides/design.md). A key that you leave out takes its default.\n"
        "After a round has opened, you can change only those of its keys that are marked ✎,\n"
        "and [add labels and optional questions](../guides/codebook.md)."
    )
    yield "## Study"
    yield from tables.sections(schema)
    yield "## Round"
    yield from tables.sections(round)
    for kind in tables.resolve(round)["allOf"]:
        yield f"## Settings of `{kind['if']['properties']['kind']['const']}`"
        yield from tables.sections(kind["then"]["properties"]["settings"], "settings.")


def api_schema() -> Schema:
    from drf_spectacular.settings import spectacular_settings

    return spectacular_settings.DEFAULT_GENERATOR_CLASS().get_schema(public=True)


def schema_of(body: Schema) -> Schema:
    return next((one["schema"] for one in body.get("content", {}).values()), {})


def short(path: str) -> str:
    return path.removeprefix("/api/v1/").replace("{study}", "S").replace("{round}", "R")


def options() -> Iterator[str]:
    schema = api_schema()
    tables = KeyTables(schema["components"]["schemas"])
    yield "# Options"
    yield (
        "These are the keys of the larger [API requests](routes.md). The [Python client](python.md) takes those of\n"
        "reports, uploads and releases as keyword arguments."
    )
    for heading, (method, path) in REQUESTS.items():
        yield f"## {heading}"
        yield f"`{method.upper()} {short(path)}`"
        yield from tables.sections(schema_of(schema["paths"]["/api/v1/" + path][method]["requestBody"]))


def routes() -> Iterator[str]:
    schema = api_schema()
    tables, groups = KeyTables(schema["components"]["schemas"]), defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            query = [one["name"] for one in operation.get("parameters", []) if one["in"] == "query"]
            takes = [f"?{name}" for name in query if name not in ("page", "page_size")]
            takes += tables.resolve(schema_of(operation.get("requestBody", {}))).get("properties", {})
            reply = next(iter(operation["responses"].values()))
            gives = tables.resolve(schema_of(reply)).get("properties", {})
            if "results" in gives:
                gives = tables.resolve(gives["results"]["items"]).get("properties", {})
            gives = {} if "202" in operation["responses"] else gives
            lines = [operation.get("description", "").partition("\n\n")[0]]
            lines += [f"{verb} {codes(keys)}." for verb, keys in (("Takes", takes), ("Gives", gives)) if keys]
            groups[operation["tags"][0]].append((f"`{method.upper()} {short(path)}`", "<br>".join(lines)))
    yield "# API routes"
    yield (
        "Every route lies under `/api/v1/`. `S` stands for a study's slug and `R` for a round's. A list gives\n"
        "the named keys for each of its results, and a `{suffix}` is `svg` or `pdf` for a chart and `csv` or `tex`\n"
        "for a table. See also [API conventions](api.md) and [Options](options.md)."
    )
    for tag, rows in sorted(groups.items()):
        yield f"## {tag.capitalize()}"
        yield table(["Route", "Description"], rows)


def argument_row(action: argparse.Action) -> tuple[str, str]:
    value = "|".join(action.choices) if action.choices else str(action.metavar or action.dest.upper())
    usage = " ".join([*action.option_strings, *[value] * (action.nargs != 0)])
    return f"`{usage}`", (action.help or "") % vars(action)


def commands() -> Iterator[str]:
    from django.core.management import BaseCommand, get_commands, load_command_class

    inherited = {action.dest for action in BaseCommand().create_parser("", "")._actions} | {"skip_checks"}
    yield "# Commands"
    yield "Run each as `standpoint COMMAND`. Django's own commands, such as `standpoint check --deploy`, work too."
    for name, app in sorted(get_commands().items()):
        if (ROOT / app.partition(".")[0]).is_dir():
            command = load_command_class(app, name)
            actions = command.create_parser("standpoint", name)._actions
            yield f"## `{name}`"
            yield command.help
            yield table(
                ["Argument", "Meaning"], (argument_row(one) for one in actions if one.dest not in inherited)
            )


def models() -> Iterator[str]:
    from classifiers.estimators.registry import MODELS

    yield "# Models"
    yield (
        "Choose one with `--model NAME` when you [train a classifier](../guides/classifiers.md).\n"
        "[Statistical methods](methods.md#classifiers) lists their settings."
    )
    for task, meaning in TASKS.items():
        rows = [
            (f"`{name}`", model.description, "yes" * model.neural)
            for name, model in MODELS.items()
            if model.task == task
        ]
        yield f"## Models of {task}"
        yield meaning
        yield table(["Model", "Description", "Neural"], rows)


def documented(name: str, thing: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if not (isinstance(thing, type) and issubclass(thing, Exception)):
        signature = inspect.signature(thing)
        parameters = [
            one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"
        ]
        yield f"`{name}{signature.replace(parameters=parameters, return_annotation=signature.empty)}`"
    if thing.__doc__:
        text, prompt, example = inspect.cleandoc(thing.__doc__).partition(">>>")
        yield f"{text}```pycon\n{prompt}{example}\n```" if example else text


def python() -> Iterator[str]:
    from agreement import stats
    from standpoint import client
    from studies import judgments

    methods = [name for name in vars(client.Client) if not name.startswith("_")]
    yield "# Python"
    yield "These modules need no database. [Work from a script](../guides/scripts.md) has examples."
    yield "## `standpoint.client`"
    for name in ["Client", *methods, "StandpointError", "Question"]:
        yield from documented(name, getattr(client.Client if name in methods else client, name))
    yield "## `agreement.stats`"
    yield "Pass a table with one row per judgment, as lists of strings. `None` or an empty string is no answer."
    for name in stats.__all__:
        if callable(thing := getattr(stats, name)):
            yield from documented(name, thing)
    yield "## `studies.judgments`"
    yield "A `Layout` has the [keys of a layout](options.md#layout)."
    for name in ["read_judgments", "describe", "Unclear", "Reading"]:
        yield from documented(name, getattr(judgments, name))


PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "study-keys.md": study_keys,
    "commands.md": commands,
    "routes.md": routes,
    "options.md": options,
    "models.md": models,
    "python.md": python,
}


def page(name: str) -> str:
    return "\n\n".join([NOTICE, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "standpoint.settings"
    django.setup()
    for name in PAGES:
        (FOLDER / name).write_text(page(name), encoding="utf-8")
