"""A layout on the command line, and a question as the commands that answer it."""

import csv
import io
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandParser

from studies.documents.reading import read_document, validated
from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.columns import ROLES
from studies.judgments.describing import counted
from studies.judgments.layout import Blanks, FileShape, Layout, Level, People, Repeats
from studies.judgments.questions import Unclear
from studies.tables.reading import read_file

LISTS = ("sheets", "skip_rows", "keep_rows", "skip_annotators", "models", "missing", "rename", "labels")
KEYS = [key for key in Layout.model_fields if key not in ("version", "columns")]
FLAGS = {"shape": "kind"}
SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
NAMING = (
    "Name the columns with --column: item=COLUMN, annotator=COLUMN and label=COLUMN for one judgment in each "
    "row; annotators=COLUMN,COLUMN for one column per annotator; items=COLUMN,COLUMN,…, best=COLUMN and "
    "worst=COLUMN for best–worst judgments."
)


def add_layout_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how the file is read (default: as it looks, or a question)").add_argument
    add("--layout", type=Path, metavar="FILE", help="a saved layout, which the options below change")
    add("--kind", dest="shape", choices=get_args(FileShape), help="what the judgments are")
    add("--column", action="append", default=[], metavar="ROLE=NAME", help=f"roles: {', '.join(ROLES)}")
    add("--people", choices=get_args(People), help="where the annotators are")
    add("--level", choices=get_args(Level), help="of the labels (default: nominal)")
    add("--labels", metavar="LOW,…,HIGH", help="all labels on offer, in their order")
    add("--missing", metavar="A,B", help="the values that mean no answer, as in --missing=NA,-99")
    add("--rename", metavar="A=B,C=D", help="values, each with the label that it stands for")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")
    add("--label-separator", metavar="MARK", help="what stands between several labels in a cell")
    add("--encoding", help="such as utf-8 or windows-1250")
    add("--separator", metavar="MARK", help="between cells: a character, tab or space")
    add("--sheets", metavar="A,B", help="the sheets, or the files of an archive or folder, to read")
    add("--header", type=int, metavar="ROW", help="the row that names the columns, or 0 for none")
    add("--header-rows", type=int, metavar="N", help="how many rows the names take")
    add("--skip-rows", metavar="ROW,ROW", help="rows that hold no judgments")
    add("--keep-rows", metavar="ROW,ROW", help="rows that hold judgments, though they look like a summary")
    add("--skip-annotators", metavar="A,B", help="annotators to leave out")
    add("--models", metavar="A,B", help="annotators who are models, or --models= if all are people")
    add("--annotator", metavar="NAME", help="who gave the judgments of a file that names nobody")
    add("--blanks", choices=get_args(Blanks), help="for a row that lacks its item or annotator")
    add("--repeats", choices=get_args(Repeats), help="for several judgments of an item by one person")
    add("--keep-all", action="store_const", const=True, help="also what is rejected, unfinished or a draft")
    add("--plain", action="store_const", const=True, help="read an export as a plain table")


def saved_layout(path: Path | None) -> Layout:
    return read_layout(path.name, read_file(path, path.name)) if path else Layout()


def read_layout(name: str, content: bytes) -> Layout:
    try:
        return validated(Layout, read_document(content))
    except Refusal as refusal:
        raise Refusal(f"{name} is no layout. {refusal}") from None


def layout_from(options: Mapping[str, Any]) -> Layout:
    given = {key: options[key] for key in KEYS if options.get(key) is not None}
    for key in given.keys() & LISTS:
        cells = next(csv.reader([given[key].replace("\n", " ")], skipinitialspace=True), [])
        given[key] = [cell if key == "sheets" else cell.strip() for cell in cells if cell.strip()]
    if "rename" in given:
        given["rename"] = renamed(given["rename"])
    if "separator" in given:
        given["separator"] = SEPARATORS.get(given["separator"], given["separator"])
    for pair in options["column"]:
        role, equals, name = pair.partition("=")
        if not equals:
            raise Refusal(f"A column is named as ROLE=NAME, such as annotator=worker, and not '{pair}'.")
        given.setdefault("columns", {}).setdefault(role.strip(), []).append(name)
    return saved_layout(options["layout"]).but(**validated(Layout, given).decided())


def renamed(pairs: list[str]) -> dict[str, str]:
    if wrong := next((pair for pair in pairs if "=" not in pair), None):
        raise Refusal(f"A value is renamed as VALUE=LABEL, such as P=pro, and not '{wrong}'.")
    return {own.strip(): label.strip() for own, _, label in (pair.rpartition("=") for pair in pairs)}


def as_commands(unclear: Unclear, asked: BaseCommand, options: Mapping[str, Any]) -> Refusal:
    """Each reading as the command that was given, with that reading's layout."""
    if not unclear.readings:
        return Refusal(f"{unclear} {NAMING}" if unclear.code == "unknown_columns" else str(unclear))
    saved = options["layout"]
    before = saved_layout(saved).decided()
    command = [*_without_layout(asked, options), *(["--layout", str(saved)] if saved else [])]
    lines = [str(unclear), "", "Run the command that fits your file:"]
    for one in unclear.readings:
        sizes = ", ".join(counted(number, noun[:-1]) for noun, number in one.counts.items() if number)
        changes = {key: value for key, value in one.layout.decided().items() if before.get(key) != value}
        words = " ".join(one.words.split())
        lines += ["", f"  # {words}{f' ({sizes})' if sizes else ''}"]
        lines.append(f"  {shlex.join([*command, *_arguments(changes)])}")
    if unclear.code == "unknown_columns":
        lines += ["", NAMING]
    return Refusal("\n".join(lines))


def _without_layout(command: BaseCommand, options: Mapping[str, Any]) -> Iterator[str]:
    command.add_arguments(parser := CommandParser(add_help=False))
    yield from ("standpoint", command.__module__.rpartition(".")[2])
    for action in parser._actions:
        value, flag = options[action.dest], action.option_strings[:1]
        if action.dest in (*KEYS, "column", "layout") or value == action.default:
            continue
        if action.nargs == 0 or (action.nargs == "?" and value == action.const):
            yield from flag
        elif isinstance(value, list) and action.default is None:
            yield from (*flag, ",".join(value))
        else:
            yield from (
                word for one in (value if isinstance(value, list) else [value]) for word in (*flag, str(one))
            )


def _arguments(changes: Mapping[str, Any]) -> Iterator[str]:
    for key, value in changes.items():
        flag = "--" + FLAGS.get(key, key).replace("_", "-")
        if key == "columns":
            for role, names in value.items():
                for part in names if any("," in name for name in names) else [",".join(names)]:
                    yield from ("--column", f"{role}={part}")
        elif value is True:
            yield flag
        else:
            value = [f"{own}={label}" for own, label in value.items()] if key == "rename" else value
            if key == "missing":
                value = [one.replace(",", ".") if values.NUMBER.fullmatch(one) else one for one in value]
            text = as_line(value) if key in LISTS else str(value)
            # A value with a minus would be taken for another option.
            yield from [f"{flag}={text}"] if text[:1] in ("", "-", "=") else [flag, text]


def as_line(cells: list[Any]) -> str:
    csv.writer(out := io.StringIO(), lineterminator="").writerow(cells)
    return out.getvalue()
