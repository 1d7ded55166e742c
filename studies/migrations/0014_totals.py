"""Two tables of totals that the database keeps by triggers, as it would keep an index. `studies.assignment.totals` reads them.

They have no models, so backups and exports leave them out, and they fill again as the rows arrive.
SQLite drops a table's triggers when a migration rebuilds it. Such a migration of `Assignment` or `Quota` must run
`drop_totals` before that and `keep_totals` after.
"""

from collections.abc import Iterator
from typing import NamedTuple

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

JUDGMENT = "{row}.state = 'answered' AND {row}.purpose = 'work'"


class Totals(NamedTuple):
    table: str
    source: str
    key: str
    shares: dict[str, str]
    """By column, what one `{row}` of the source adds to it."""

    @property
    def columns(self) -> str:
        return ", ".join(self.shares)

    def share(self, row: str, sign: str = "+") -> str:
        parts = (f"{sign}({share.format(row=row)}) AS {name}" for name, share in self.shares.items())
        return f"SELECT {row}.{self.key}, {', '.join(parts)}"

    def summed(self, rows: str) -> str:
        sums = [f"SUM({name})" for name in self.shares]
        return f"""SELECT {self.key}, {", ".join(map("{} AS {}".format, sums, self.shares))} FROM ({rows}) shares
                   GROUP BY {self.key} HAVING {" OR ".join(f"{one} <> 0" for one in sums)}"""


TOTALS = (
    Totals(
        "studies_enrolment_totals",
        "studies_assignment",
        "enrolment_id",
        {
            "placed": f"CASE WHEN {JUDGMENT} AND NOT {{row}}.surplus THEN 1 ELSE 0 END",
            "surplus": f"CASE WHEN {JUDGMENT} AND {{row}}.surplus THEN 1 ELSE 0 END",
            "skipped": "CASE WHEN {row}.state = 'skipped' THEN 1 ELSE 0 END",
        },
    ),
    Totals(
        "studies_round_totals",
        "studies_quota",
        "round_id",
        {"places": "{row}.places", "reserve": "{row}.reserve", "waived": "{row}.waived"},
    ),
)
EVENTS = {"insert": {"new": "+"}, "update": {"old": "-", "new": "+"}, "delete": {"old": "-"}}


def on_sqlite(totals: Totals) -> Iterator[str]:
    """Writers take turns, so each key has one row."""
    table, key, shares = totals.table, totals.key, totals.shares
    yield f"CREATE TABLE {table} ({key} integer PRIMARY KEY, {', '.join(f'{one} integer' for one in shares)})"
    adding = ", ".join(f"{name} = {name} + excluded.{name}" for name in shares)
    zeros = ", ".join("0" for _ in shares)
    old, new = (", ".join(shares.values()).format(row=row) for row in ("old", "new"))
    matters = {
        "insert": f"({new}) <> ({zeros})",
        "update": f"(old.{key}, {old}) <> (new.{key}, {new})",
        "delete": f"({old}) <> ({zeros})",
    }
    for event, rows in EVENTS.items():
        steps = "".join(
            f"""INSERT INTO {table} {totals.share(row, sign)} WHERE true ON CONFLICT ({key}) DO UPDATE SET {adding};
                DELETE FROM {table} WHERE {key} = {row}.{key} AND ({totals.columns}) = ({zeros});"""
            for row, sign in rows.items()
        )
        yield f"CREATE TRIGGER {table}_{event} AFTER {event} ON {totals.source} WHEN {matters[event]} BEGIN {steps} END"


def on_postgresql(totals: Totals) -> Iterator[str]:
    """A key's total is the sum of its rows. A writer merges those that nobody has locked, and so never waits."""
    table, key, columns = totals.table, totals.key, totals.columns
    yield f"CREATE TABLE {table} ({key} bigint, {', '.join(f'{one} bigint' for one in totals.shares)})"
    yield f"CREATE INDEX ON {table} ({key})"
    for event, rows in EVENTS.items():
        shares = " UNION ALL ".join(
            f"{totals.share(f'{row}_rows', sign)} FROM {row}_rows" for row, sign in rows.items()
        )
        # The plan is kept, and must still be good when a table that was empty has grown.
        yield f"""
            CREATE FUNCTION {table}_{event}() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
            DECLARE change record;
            BEGIN
                FOR change IN {totals.summed(shares)} LOOP
                    WITH merged AS (
                        DELETE FROM {table} WHERE ctid = ANY(ARRAY(
                            SELECT ctid FROM {table} WHERE {key} = change.{key} FOR UPDATE SKIP LOCKED
                        )) RETURNING {key}, {columns}
                    )
                    INSERT INTO {table} {totals.summed(f"TABLE merged UNION ALL {_fields_of_change(totals)}")};
                END LOOP;
                RETURN NULL;
            END $$"""
        yield f"""CREATE TRIGGER {table}_{event} AFTER {event} ON {totals.source}
                  REFERENCING {" ".join(f"{row} TABLE AS {row}_rows" for row in rows)}
                  EXECUTE FUNCTION {table}_{event}()"""
    yield f"""CREATE FUNCTION {table}_truncate() RETURNS trigger LANGUAGE plpgsql
              AS $$ BEGIN DELETE FROM {table}; RETURN NULL; END $$"""
    yield f"CREATE TRIGGER {table}_truncate AFTER TRUNCATE ON {totals.source} EXECUTE FUNCTION {table}_truncate()"


def _fields_of_change(totals: Totals) -> str:
    return "SELECT " + ", ".join(f"change.{name}" for name in (totals.key, *totals.shares))


def keep_totals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    statements = on_sqlite if schema_editor.connection.vendor == "sqlite" else on_postgresql
    for totals in TOTALS:
        present = totals.summed(f"{totals.share('one')} FROM {totals.source} one")
        for statement in (*statements(totals), f"INSERT INTO {totals.table} {present}"):
            schema_editor.execute(statement, None)


def drop_totals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for totals in TOTALS:
        if schema_editor.connection.vendor == "sqlite":
            statements = [f"DROP TRIGGER {totals.table}_{event}" for event in EVENTS]
        else:
            statements = [f"DROP FUNCTION {totals.table}_{event} CASCADE" for event in (*EVENTS, "truncate")]
        for statement in (*statements, f"DROP TABLE {totals.table}"):
            schema_editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("studies", "0013_imported_studies")]

    operations = [migrations.RunPython(keep_totals, drop_totals)]
