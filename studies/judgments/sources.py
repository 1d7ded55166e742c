"""The tables in a file, a workbook, an archive or a folder."""

from functools import cached_property
from pathlib import Path, PurePosixPath

from studies.errors import Refusal, TooLarge
from studies.judgments.bundles import Member, archive_members, folder_members
from studies.judgments.columns import USUAL_NAMES
from studies.judgments.exports.recognising import HEADINGS
from studies.judgments.layout import Layout
from studies.judgments.result import FileSample
from studies.tables import Table, column_key, listing, parse_table, shorten
from studies.tables.archives import is_archive, is_workbook, open_archive
from studies.tables.reading import check_ids, read_file
from studies.tables.workbook import Workbook

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx", ".parquet", ".tuples")
SAMPLE_ROWS = 8
SAMPLE_LENGTH = 120


class Source:
    """Each reading of a question is tried, so the tables of the last framing are kept."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.titles: list[str] = []
        """The sheets or files to choose from."""
        self.warnings: list[str] = []
        self._last: tuple[object, dict[str, Table]] = (None, {})

    @cached_property
    def members(self) -> list[Member]:
        if self.path.is_dir():
            return folder_members(self.name, self.path)
        data = read_file(self.path, self.name)
        if is_archive(data) and not is_workbook(archive := open_archive(self.name, data)):
            return archive_members(self.name, archive)
        return [Member(PurePosixPath(self.name), len(data), lambda: data)]

    def tables(self, members: list[Member], layout: Layout) -> dict[str, Table]:
        """By the name of their sheet or file."""
        key = (layout.framing(), layout.sheets)
        if self._last[0] != key:
            self._last, self.warnings = (None, {}), []
            self._last = key, self._read(members, layout)
        return self._last[1]

    def cells(self) -> int:
        return sum(len(table) * len(table.columns) for table in self._last[1].values())

    def sample(self) -> FileSample:
        if tables := self._last[1].values():
            return sample_of(max(tables, key=_usual_names), self.titles)
        return FileSample(sheets=self.titles if len(self.titles) > 1 else [])

    def _read(self, members: list[Member], layout: Layout) -> dict[str, Table]:
        named = [column for columns in layout.columns.values() for column in columns]
        expect = USUAL_NAMES + HEADINGS + named
        if len(members) == 1 and is_archive(data := members[0].read()):
            book = Workbook(str(members[0].path), data, set(map(column_key, expect)))
            return self._sheets(book, layout)
        by_title = {str(member.path): member for member in members}
        self.titles, tables = list(by_title), {}
        only_txt = all(title.endswith(".txt") for title in by_title)
        for title in self._chosen(layout) if len(members) > 1 else self.titles:
            member = by_title[title]
            try:
                tables[title] = parse_table(member.read(), title, expect=expect, framing=layout.framing())
            except Refusal as refusal:
                # Leaving out somebody's file would change the figures, so only notes and empty files may go.
                is_note = member.path.suffix.lower() == ".txt" and not only_txt
                if len(members) == 1 or isinstance(refusal, TooLarge):
                    raise
                if not is_note and member.read().strip(b"[]{} \r\n\t"):
                    raise
                self.warnings.append(f"{title} holds no table, and was left out.")
        if not tables:
            raise Refusal(f"{self.name} holds no table of judgments. Save the table as CSV or XLSX.")
        return tables

    def _sheets(self, book: Workbook, layout: Layout) -> dict[str, Table]:
        self.titles, tables = list(book.fits), {}
        for title in self._chosen(layout):
            name = f"{book.name}, sheet '{title}'" if len(self.titles) > 1 else book.name
            try:
                tables[title] = book.read(title, layout.framing(), name)
                check_ids(tables[title])
            except Refusal:
                if layout.sheets or book.fits[title] == max(book.fits.values()):
                    raise
                self.warnings.append(f"{name} holds no table, and was left out.")
        return tables

    def _chosen(self, layout: Layout) -> list[str]:
        spelt = {title.casefold(): title for title in self.titles}
        spelt |= {title: title for title in self.titles}
        for title in layout.sheets or ():
            if title not in spelt and title.casefold() not in spelt:
                raise Refusal(f"{self.name} has no sheet or file '{title}'. It has {listing(self.titles)}.")
        return [spelt.get(title) or spelt[title.casefold()] for title in layout.sheets or self.titles]


def sample_of(table: Table, titles: list[str]) -> FileSample:
    rows = {
        number: [shorten(table.cells(name)[row], SAMPLE_LENGTH) for name in table.columns]
        for row, number in enumerate(table.numbers[:SAMPLE_ROWS])
    }
    sheets = titles if len(titles) > 1 else []
    return FileSample(table.columns, rows, sheets, table.framing.encoding, table.accented)


def _usual_names(table: Table) -> bool:
    return len(set(USUAL_NAMES).intersection(map(column_key, table.columns))) > 1
