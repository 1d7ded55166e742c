"""How a file of judgments is read."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints

from studies.documents.section import Key, Section
from studies.tables import Framing, limits

Roles = dict[str, list[str]]
FileShape = Literal["labels", "agreement", "bws", "spans"]
People = Literal["rows", "columns", "sheets", "files", "unnamed"]
Level = Literal["nominal", "ordinal", "interval", "ratio"]
Repeats = Literal["last", "first", "combine"]
Blanks = Literal["skip", "above"]
RowNumber = Annotated[int, Field(ge=1, le=2 * limits.MAX_ROWS)]
MOST_LISTED = 10_000


def _as_columns(value: Any) -> Any:
    return list(filter(None, value)) if isinstance(value, list | tuple) else [value] if value else []


class Layout(Section):
    """What is left open is proposed from the file, and asked for where the file leaves a doubt."""

    version: Literal[1] = Field(1, description="The version of this format.")
    encoding: Key | None = Field(None, description="Such as utf-8 or windows-1250.")
    separator: Annotated[str, StringConstraints(pattern=r'^[^\w"\r\n\x00]$')] | None = Field(
        None, description="The character between the cells of a text file."
    )
    sheets: list[str] | None = Field(
        None,
        max_length=limits.MAX_ARCHIVE_MEMBERS,
        description="The sheets of a workbook, or the files of an archive, to read.",
    )
    header: int | None = Field(
        None, ge=0, le=1000, description="The number of the row that names the columns, or 0 if none does."
    )
    header_rows: int = Field(1, ge=1, le=5, description="How many rows the names take.")
    skip_rows: list[RowNumber] | None = Field(
        None, max_length=MOST_LISTED, description="The numbers of rows that hold no judgments."
    )
    keep_rows: list[RowNumber] | None = Field(
        None, max_length=MOST_LISTED, description="Rows that hold judgments, though they look like a summary."
    )
    plain: bool = Field(False, description="Read a known tool's export as a plain table.")
    keep_all: bool = Field(
        False, description="Also read what an export marks as rejected, unfinished or a draft."
    )
    shape: FileShape | None = Field(None, description="What the judgments are.")
    people: People | None = Field(
        None, description="Whether an annotator is named in each row, or has a column, a sheet or a file."
    )
    annotator: Key | None = Field(None, description="Who gave the judgments of a file that names nobody.")
    columns: dict[str, Annotated[list[str], BeforeValidator(_as_columns)]] = Field(
        default_factory=dict, max_length=30, description="Columns by role. None switches a role off."
    )
    skip_annotators: list[str] | None = Field(
        None, max_length=MOST_LISTED, description="Annotators who are no people, such as a majority vote."
    )
    models: list[str] | None = Field(
        None,
        max_length=MOST_LISTED,
        description="Annotators who are models, whose labels are kept apart. Empty if all are people.",
    )
    blanks: Blanks | None = Field(
        None, description="A row that lacks its item or annotator is skipped, or takes the one above."
    )
    repeats: Repeats | None = Field(
        None, description="Which of one person's judgments of an item stands, or that they form a set."
    )
    missing: list[str] | None = Field(None, max_length=100, description="The values that mean no answer.")
    rename: dict[Annotated[str, StringConstraints(max_length=1000)], Key] | None = Field(
        None, max_length=1000, description="Values, each with the label that it stands for. One may be empty."
    )
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    label_separator: Annotated[str, StringConstraints(max_length=5)] | None = Field(
        None, description="What stands between several labels in a cell. Empty if a cell holds one."
    )
    level: Level | None = Field(None, description="The labels' level of measurement.")
    labels: list[Key] | None = Field(
        None, max_length=MOST_LISTED, description="All labels on offer, from the lowest up."
    )

    def but(self, **changes: Any) -> Self:
        """Roles in `columns` are added to those that are there, and take their columns from other roles."""
        if roles := changes.pop("columns", None):
            taken = {name for names in roles.values() for name in names}
            kept = {
                role: [name for name in names if name not in taken] for role, names in self.columns.items()
            }
            changes["columns"] = kept | dict(roles)
        return self.model_copy(update=changes)

    def with_roles(self, roles: Mapping[str, list[str]]) -> Self:
        """These roles and no others."""
        return self.model_copy(update={"columns": dict(roles)})

    def otherwise(self, **defaults: Any) -> Self:
        """These values for whatever is open."""
        return self.but(**{key: value for key, value in defaults.items() if getattr(self, key) is None})

    def decided(self) -> dict[str, Any]:
        """As JSON, without what is open."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def framing(self) -> Framing:
        skipped = tuple(self.skip_rows or ())
        return Framing(self.encoding, self.separator, None, self.header, self.header_rows, skipped)
