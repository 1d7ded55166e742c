"""The dataset card, filled from the study. It is Markdown with the front matter that Hugging Face reads."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from gold.models import Release

REASONS = {
    "tie": "tied",
    "below_minimum": "below the minimum share",
    "unanswered": "unanswered",
    "flagged": "flagged by annotators",
    "excluded": "excluded by a curator",
}


def dataset_card(release: Release, **front_matter: Any) -> str:
    study, options = release.manifest["study"], release.manifest["options"]
    head = {"pretty_name": study["title"], **({"license": options["license"]} if options["license"] else {})}
    parts = [
        f"---\n{yaml.safe_dump(head | front_matter, sort_keys=False, allow_unicode=True)}---",
        f"# {_plain(study['title'])}, release {release.number}",
        *(f"> {_plain(warning)}" for warning in release.manifest["warnings"]),
        study["description"],
        options["notes"],
        *(part for round in release.rounds for part in _round(round)),
        *_handling(options),
        "## Citing",
        _plain(citation(release)),
        f"It succeeds release {release.replaces}." if release.replaces else "",
        f"Licence: {_plain(options['license']) or 'none is stated'}.",
        f"The release's checksum is the SHA-256 of `SHA256SUMS`, which lists its files: `{release.checksum}`.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def citation(release: Release) -> str:
    title, creator = release.manifest["study"]["title"], release.manifest["options"]["creator"]
    who = f"{creator} ({release.created:%Y}). " if creator else ""
    where = release.manifest["options"]["url"]
    return f"{who}{title}, release {release.number} of {release.created:%Y-%m-%d} (data set). {where}".strip()


def rule_in_words(rule: dict[str, Any]) -> str:
    share = rule["min_share"]
    if rule["method"] == "dawid_skene":
        return "the Dawid–Skene model" + (f", with a probability of at least {share:.0%}" if share else "")
    return "the majority" + (f", with at least {share:.0%} of the votes" if share else "")


def _round(round: dict[str, Any]) -> Iterator[str]:
    counts, slug = round["counts"], round["slug"]
    facts = {
        "Task": f"{round['kind']}; the instructions are in `{slug}.instructions.md`",
        "Size": f"items {counts['items']:,}, judgments {counts['judgments']:,}, annotators {counts['annotators']:,}",
        "End": (closed_by := round.get("closed_by")) and _plain(closed_by["reason"]),
        "Gold": f"`{round['score']}`"
        if round["score"]
        else round["rule"] and f"by {rule_in_words(round['rule'])}",
        "Decided by a curator": counts["curated"] and f"{counts['curated']:,}",
        "Labels": ", ".join(f"{_plain(one['label'])} {one['items']:,}" for one in round["labels"]),
        "Splits": ", ".join(f"{one['split']} {one['items']:,}" for one in round["splits"]),
        "Left out": ", ".join(f"{one['items']:,} {REASONS[one['reason']]}" for one in round["left_out"]),
        "Reliability": f"{_plain(round['reliability']['headline'])} All figures are in `{slug}.report.json`.",
    }
    yield f"## {_plain(round['title'])}"
    yield "\n".join(f"- **{name}:** {fact}" for name, fact in facts.items() if fact)
    yield _plain(round["methods"])
    rows = (
        f"| `{table['name']}` | {table['rows']:,} | {', '.join(_plain(one['name']) for one in table['columns'])} |"
        for table in round["tables"]
    )
    yield "\n".join(["| Table | Rows | Columns |", "|---|---|---|", *rows])


def _handling(options: dict[str, Any]) -> Iterator[str]:
    yield "## People and texts"
    yield (
        "Annotators appear under pseudonyms. The table `study.participants` lists them, with the reason if "
        "their work was excluded. Excluded and surplus answers are not among the judgments."
    )
    if options["attributes"]:
        yield (
            f"Attributes: {_plain(', '.join(options['attributes']))}. A value is left empty where it would pick "
            "out fewer than five people."
        )
    yield (
        "Offsets count code points, and the end is exclusive." if options["texts"] else "Texts are left out."
    )
    if splits := options["splits"]:
        group = f" and items of one {splits['group_by']}" if splits["group_by"] else ""
        yield (
            f"The splits are stratified, with the seed {options['seed']}. Near-duplicates (Levenshtein "
            f"similarity {splits['similarity']:g}){group} stay together."
        )


def _plain(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*\[\]<>|&]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
