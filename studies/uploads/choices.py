"""What a researcher can decide about an upload. Whatever is left open is recognised from the file."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from studies.documents.section import Line, Section, Slug
from studies.errors import Refusal
from studies.judgments import Layout
from studies.preparation.plan import Preparation
from studies.tables import Framing

Content = Literal["items", "judgments"]
FRAMING = ("encoding", "separator", "sheets", "header", "header_rows", "skip_rows")
"""The parts of a layout that a file of items has too."""


def _as_columns(value: Any) -> Any:
    return value if isinstance(value, list) else [value] if value else []


class Choices(Section):
    version: Literal[1] = Field(1, description="The version of this format.")
    content: Content | None = Field(None, description="Texts to be judged, or judgments that exist.")
    columns: dict[str, Annotated[list[str], BeforeValidator(_as_columns)]] = Field(
        default_factory=dict, max_length=20, description="Columns by role. None switches a role off."
    )
    layout: Layout = Field(Layout(), description="How the file is read. `columns` and `kind` go before it.")
    prepare: Preparation = Field(Preparation(), description="For items: the steps before the import.")
    repeated_texts: Literal["skip", "keep"] | None = Field(
        None,
        description="For items whose texts the study has. "
        "By default they are skipped, unless they bring ids or a new column.",
    )
    empty_texts: Literal["skip"] | None = Field(
        None, description="For items: leave out the rows without a text, which are otherwise refused."
    )
    add_to: Slug | None = Field(None, description="For judgments: the imported round that they join.")
    kind: str | None = Field(None, description="For judgments: the kind of their round.")
    round: Slug | None = Field(None, description="The new round's slug. By default, from the file's name.")
    title: Line = Field("", description="The new round's title.")
    settings: dict[str, Any] = Field(
        default_factory=dict, description="Settings of the round that the file does not give, such as target."
    )
    id_prefix: Annotated[str, StringConstraints(strip_whitespace=True, max_length=50)] = Field(
        "",
        description="For judgments: put before each item's id, if the study has other items with those ids.",
    )
    pseudonyms: bool | None = Field(
        None, description="Replace the annotators' ids. By default, those of platforms and e-mail addresses."
    )

    def framing(self) -> Framing:
        """Where a table of items stands."""
        sheets = self.layout.sheets or []
        if len(sheets) > 1:
            raise Refusal("Items are read from one sheet at a time.")
        return replace(self.layout.framing(), sheet=sheets[0] if sheets else None)
