"""One round's part of a release."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any

from agreement.analysis.answers import Answers, StepProgress, for_sharing
from agreement.analysis.options import ReportOptions
from agreement.display.methods.paragraph import methods_paragraph
from agreement.reports.rounds import compared_round, compute_report
from gold.curation.queries import excluded_items, exclusions_of
from gold.curation.rules import rule_in_words, rule_of
from gold.models import Decision
from gold.options import ReleaseOptions
from gold.releases.building.gold import LEFT_OUT, label_gold, score_gold
from gold.releases.building.history import describe_codebooks, write_changes
from gold.releases.building.model_labels import write_model_labels
from gold.releases.disclosure import Names, hide_curators, released_exclusions, withheld_attributes
from gold.releases.folders import write_report, write_text
from gold.releases.tables import StoredTable, write_table
from gold.shapes import labelled
from studies.db.bulk import stream_rows
from studies.items.selection import round_items
from studies.kinds import Variable
from studies.models import Round
from studies.samples.drawing import sample_of
from studies.samples.queries import published_design

SCORES = ("agreement_score", "counting_score", "model_score", "mean")
IMAGE = "item:image"
SCORE_BANDS = 5
SPLITS = ("train", "validation", "test")


class RoundPart:
    """The round's report and gold.

    The report is worked out from `frozen`, the blind answers of every round in the release, and the gold from the
    round's `standing` ones.
    """

    def __init__(
        self,
        round: Round,
        frozen: Mapping[str, Answers],
        standing: Answers,
        options: ReleaseOptions,
        names: Names,
        progress: StepProgress | None,
    ) -> None:
        self.round, self.options, self.answers = round, options, frozen[round.slug]
        removed = self.answers.left_out.removed
        self.rule = rule_of(round)
        self.items = {item["id"]: item for item in round_items(round) if item["id"] not in removed}
        pictured = stream_rows(round.study.items.filter(image_file__isnull=False), "key", "image")
        self.images = {key: name for key, name in pictured if key in self.items}
        other, withheld = compared_round(round, None), withheld_attributes(round.study, options)
        settings = ReportOptions(
            seed=options.seed,
            group_by=next((name for name in options.attributes if name not in withheld), ""),
            compare_with=other.slug if other and other.slug in frozen else "",
            min_share=self.rule.min_share,
        )
        self.report = for_sharing(compute_report(round, settings, progress, frozen, names), options.min_group)
        self.report["exclusions"] = released_exclusions(self.report["exclusions"], names, options)
        self.labelled = self.answers.shape.traits.has_majority and bool(labelled(self.answers.variables))
        items = list(self.items.values())
        if self.labelled:
            decisions = {decision.item: decision for decision in Decision.objects.standing(round)}
            self.gold = label_gold(items, names.undone(standing), self.rule, decisions, options.texts)
            self.report["gold"] = {
                "rule": rule_in_words(self.rule.model_dump()),
                "curated": sum(row["decided_by"] == "curator" for row in self.gold.rows),
                "left_out": len(self.gold.left_out),
            }
        else:
            own_views = self.answers.shape.traits.is_own_view
            excluded = self.answers.left_out.excluded if own_views else set(excluded_items(round))
            self.gold = score_gold(items, self.report, exclusions_of(round, excluded))
        for key in sorted(removed):
            self.gold.leave_out(key, "removed")
        hide_curators([*self.gold.rows, *self.gold.left_out], options)
        self.report["methods"] = methods_paragraph(self.report)
        self.score = next((name for name in SCORES if name in self.gold.columns), None)
        self.default_target = round.kind.target(round.spec.settings)

    def target_of(self, item: str) -> str:
        return self.items[item].get("target", self.default_target)

    def strata(self) -> Iterator[tuple[str, list[Hashable]]]:
        """For each item with gold: the round, its label or the fifth that its score lies in, and that by target."""
        scores = sorted(one for row in self.gold.rows if (one := row.get(self.score or "")) is not None)
        for row in self.gold.rows:
            value = row.get(self.score or "label", tuple(row.get("labels") or ()) or None)
            if self.score and value is not None:
                value = bisect_left(scores, value) * SCORE_BANDS // len(scores)
            slug, about = self.round.slug, self.target_of(row["item"]) or self.items[row["item"]].get("topic")
            yield row["item"], [(slug,), (slug, value), (slug, value, about)]

    def write(
        self,
        folder: Path,
        judgments: StoredTable,
        later: StoredTable | None,
        replaced: StoredTable | None,
        further: Mapping[str, dict[str, Any]],
        placed: Mapping[str, str],
    ) -> dict[str, Any]:
        """Write the files, and return the round's entry in the manifest."""
        slug, gold = self.round.slug, self.gold
        history = [later, replaced, write_changes(folder, self.round)]
        tables = [self._write_gold(folder, further, placed), judgments, *filter(None, history)]
        if self.labelled:
            tables.append(
                write_table(folder, f"{slug}.distributions", *gold.distributions(self.round.variables))
            )
        by_models, models = (
            write_model_labels(folder, self.round) if self.options.model_labels else (None, [])
        )
        tables += filter(None, [by_models])
        tables.append(write_table(folder, f"{slug}.exclusions", LEFT_OUT, gold.left_out))
        write_report(folder, slug, self.report)
        write_text(folder / f"{slug}.instructions.md", self._instructions())
        described = self._describe(placed, judgments.size) | ({"model_labels": models} if models else {})
        return described | {"tables": [table.describe() for table in tables]}

    def _write_gold(
        self, folder: Path, further: Mapping[str, dict[str, Any]], placed: Mapping[str, str]
    ) -> StoredTable:
        options, items = self.options, self.items
        present = {name for item in items.values() for name in item}
        present |= {"parent"} if any(further.get(key, {}).get("parent") for key in items) else set()
        present |= {"target"} if self.labelled else set()
        present -= set() if options.texts else {"text", "text2"}
        before = ["item", *(name for name in ("text", "target") if name in present)]
        after: list[str] = [name for name in ("text2", "topic", "parent") if name in present]
        after += ["split"] * bool(options.splits or placed) + [f"item:{name}" for name in options.columns]
        after += [IMAGE] * bool(self.images and options.texts)
        columns = dict.fromkeys(before, "text") | self.gold.columns | dict.fromkeys(after, "text")
        marks: dict[str, Any] = {"simulated": True} if self.report["simulated"] else {}
        rows = (
            {**items[key], **further.get(key, {}), "target": self.target_of(key), "split": placed.get(key)}
            | ({IMAGE: self.images[key]} if key in self.images else {})
            | marks
            | row
            for row in self.gold.rows
            for key in [row["item"]]
        )
        return write_table(folder, self.round.slug, columns | dict.fromkeys(marks, "boolean"), rows)

    def _instructions(self) -> str:
        versions = self.round.instruction_versions.order_by("-version")
        parts = [
            f"# Instructions, version {one.version}\n\n{one.text or '(None were given.)'}\n"
            for one in versions
        ]
        return "\n".join(parts) or "No instructions were given.\n"

    def _shown(self) -> dict[str, Any]:
        """What annotators saw beside the texts."""
        return {"columns": self.round.spec.show, "images": len(self.images)}

    def _describe(self, placed: Mapping[str, str], judgments: int) -> dict[str, Any]:
        round, rows, verdict = self.round, self.gold.rows, self.report["verdict"]

        def tally(name: str, values: Iterator[str | None]) -> list[dict[str, Any]]:
            return [{name: value, "items": n} for value, n in sorted(Counter(filter(None, values)).items())]

        return {
            "slug": round.slug,
            "title": round.title,
            "kind": round.kind.name,
            "shape": self.answers.shape.value,
            "language": round.spec.language,
            "strings": round.spec.strings,
            "settings": round.spec.settings.model_dump(mode="json"),
            "questions": [
                {"key": one.key, "shape": one.shape.value, "level": one.level}
                | {"values": list(one.values), "names": list(one.names)}
                | _rules_of(one)
                for one in self.answers.variables
            ],
            "judgments_per_unit": round.spec.judgments_per_unit,
            **({"active_learning": learning} if (learning := self.report.get("active_learning")) else {}),
            **({"adaptive": adaptive} if (adaptive := self.report.get("adaptive")) else {}),
            **({"discussion": discussion} if (discussion := self.report.get("discussion")) else {}),
            **({"shown": self._shown()} if round.spec.show or self.images else {}),
            **describe_codebooks(round),
            **({"sample": published_design(round)} if sample_of(round) else {}),
            "closed_by": self.report["closed_by"],
            "rule": self.rule.model_dump() if self.labelled else None,
            "score": self.score,
            "methods": self.report["methods"],
            "counts": {
                "items": len(rows),
                "left_out": len(self.gold.left_out),
                "judgments": judgments,
                "annotators": len(set(self.answers.annotators)),
                "simulated": self.report["simulated"],
                "curated": sum(row.get("decided_by") == "curator" for row in rows),
                "answers_changed": sum(bool(row.get("answers_changed")) for row in rows),
            },
            "labels": []
            if self.score
            else tally("label", (one for row in rows for one in row.get("labels") or [row.get("label")])),
            "left_out": tally("reason", (row["reason"] for row in self.gold.left_out)),
            "splits": sorted(
                tally("split", (placed.get(row["item"]) for row in rows)),
                key=lambda one: SPLITS.index(one["split"]),
            ),
            "reliability": {
                "level": verdict["level"],
                "headline": verdict["headline"],
                "measure": verdict["measure"],
                "figure": self.report["measures"].get(verdict["measure"] or ""),
            },
        }


def _rules_of(question: Variable) -> dict[str, Any]:
    limits = {"exclusive": list(question.exclusive), "min": question.fewest, "max": question.most}
    conditions = {key: list(allowed) for key, allowed in question.shown_if.items()}
    return (limits if question.shape.traits.is_set else {}) | ({"show_if": conditions} if conditions else {})
