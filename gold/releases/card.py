"""The dataset card, filled from the study. It is Markdown with the front matter that Hugging Face reads."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from gold.curation.rules import rule_in_words
from gold.licences import find_licence
from gold.models import Release
from gold.releases import model_labels
from studies.languages.catalogues import ENGLISH, Wording

REASONS = {
    "tie": "tied",
    "below_minimum": "below the minimum share",
    "outside_limits": "whose majorities form no valid answer",
    "unanswered": "unanswered",
    "flagged": "flagged by annotators",
    "excluded": "excluded by a curator",
    "removed": "removed from the study",
}
AMENDMENTS = {
    "withdrawal": "The rows of people who have withdrawn were taken out, with any group that became too small. "
    "The gold and the reliability figures still count their answers.",
    "removal": "The texts of items that were removed from the study were emptied. Their ids and labels remain. "
    "Any models' labels of them were taken out.",
    "mismatch": "Its files were found to differ from its record, as they can after a backup is restored.",
}


def dataset_card(release: Release, **front_matter: Any) -> str:
    study, options = release.manifest["study"], release.manifest["options"]
    licence = find_licence(options["license"])
    head = {"pretty_name": study["title"], **licence.front_matter()}
    parts = [
        f"---\n{yaml.safe_dump(head | front_matter, sort_keys=False, allow_unicode=True)}---",
        f"# {_plain(study['title'])}, release {release.number}",
        *(f"> {_plain(warning)}" for warning in release.manifest["warnings"]),
        study["description"],
        options["notes"],
        *(part for round in release.rounds for part in _round(round)),
        *_handling(options | release.disclosure, release.manifest.get("official_splits", 0)),
        "## Citing",
        _plain(citation(release)),
        f"It succeeds release {release.replaces}." if release.replaces else "",
        f"Licence: {_plain(licence.title)}.",
        f"The release's checksum is the SHA-256 of `SHA256SUMS`, which lists its files: `{release.checksum}`.",
        f"It was amended on {release.amended:%Y-%m-%d}. {why_amended(release)} Its first checksum was "
        f"`{release.first_checksum}`."
        if release.amended
        else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def why_amended(release: Release) -> str:
    return " ".join(AMENDMENTS[cause] for cause in release.amended_for)


def citation(release: Release) -> str:
    title, creator = release.manifest["study"]["title"], release.manifest["options"]["creator"]
    who = f"{creator} ({release.created:%Y}). " if creator else ""
    where = release.manifest["options"]["url"]
    return f"{who}{title}, release {release.number} of {release.created:%Y-%m-%d} (data set). {where}".strip()


def _round(round: dict[str, Any]) -> Iterator[str]:
    counts, slug = round["counts"], round["slug"]
    shown = round.get("shown", {"columns": [], "images": 0})
    facts = {
        "Task": f"{round['kind']}; the instructions are in `{slug}.instructions.md`",
        "Screens": _screens(round),
        "Size": f"items {counts['items']:,}, judgments {counts['judgments']:,}, annotators {counts['annotators']:,}",
        "Shown with each text": _plain(", ".join(shown["columns"])),
        "Images": shown["images"] and _images(shown["images"], round["tables"][0]["columns"]),
        "End": (closed_by := round.get("closed_by")) and _plain(closed_by["reason"]),
        "Gold": f"`{round['score']}`"
        if round["score"]
        else round["rule"] and f"by {rule_in_words(round['rule'])}",
        "Decided by a curator": counts["curated"] and f"{counts['curated']:,}",
        "Labels": ", ".join(f"{_plain(one['label'])} {one['items']:,}" for one in round["labels"]),
        "Splits": ", ".join(f"{one['split']} {one['items']:,}" for one in round["splits"]),
        "Left out": ", ".join(f"{one['items']:,} {REASONS[one['reason']]}" for one in round["left_out"]),
        "Sample": (sample := round.get("sample"))
        and f"{sample['drawn']:,} of {sample['items']:,} items, {_plain(sample['description'])}."
        + " Their chances were unequal, so the labels' shares here are not the corpus's."
        * sample["unequal_chances"],
        "Discussion": round.get("discussion")
        and f"`{slug}.judgments` holds the blind answers, on which the reliability rests. `{slug}.later` holds those "
        "given after their item was opened for discussion, which take their place in the gold.",
        "Codebook": (version := round.get("codebook_version"))
        and f"It changed during the round, as `{slug}.codebook` lists. Gold and judgments are in the labels of version "
        f"{version}, and each judgment has its `codebook_version` and, in the columns `.original`, its value as given.",
        "Recoding": any(table["name"] == f"{slug}.replaced" for table in round["tables"])
        and f"`{slug}.replaced` holds the answers that were sent back and replaced.",
        "Model-labelled": round.get("model_labels")
        and f"`{slug}{model_labels.ENDING}` holds the labels of "
        f"{_plain('; '.join(map(model_labels.in_words, round['model_labels'])))}. They are no person's judgments, "
        "and enter neither the gold nor the reliability. A count of them is not corrected for the models' mistakes.",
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


def _images(count: int, columns: list[dict[str, str]]) -> str:
    named = any(column["name"] == "item:image" for column in columns)
    where = " The column `item:image` has the names of their files." * named
    return f"items with an image {count:,}. The images are not part of this release.{where}"


def _screens(round: dict[str, Any]) -> str:
    wording = Wording(round.get("language", ENGLISH))
    reworded = " The study's own wordings are in the manifest." * bool(round.get("strings"))
    return (
        f"language `{wording.language}`. {wording.origin}{reworded}".strip()
        if wording.origin or reworded
        else ""
    )


def _handling(options: dict[str, Any], official: int) -> Iterator[str]:
    yield "## People and texts"
    yield (
        "**This release may hold real names.** Annotators who were imported under a name keep it, and curators "
        "appear under the names of their accounts."
        if options["names"]
        else "Annotators appear under pseudonyms, which stay the same in all releases of the study. Curators are "
        "not identified."
    )
    why = "the reason" if options["free_text"] else "a category"
    yield (
        f"The table `study.participants` lists the annotators, with {why} if their work was excluded. Excluded "
        "and surplus answers are not among the judgments."
    )
    if options["free_text"]:
        answers = "free-text answers, all assertions whether or not they were accepted, " * options["texts"]
        yield (
            f"**This release may hold free text**, word for word: {answers}the reasons for exclusions, and "
            "curators' notes."
        )
    else:
        accepted = " Of the assertions that people wrote, only accepted ones are given." * options["texts"]
        yield f"Typed answers, reasons and notes are left out.{accepted}"
    if options["attributes"]:
        risk = "They may pick out a single person."
        if (fewest := options["min_group"]) > 1:
            risk = f"A value is left empty where it would pick out fewer than {fewest:,} people."
        yield f"Attributes: {_plain(', '.join(options['attributes']))}. {risk}"
    yield (
        "Offsets count code points, and the end is exclusive." if options["texts"] else "Texts are left out."
    )
    if official:
        yield f"Items that keep the split that they came with: {official:,}."
    if splits := options["splits"]:
        group = f" and items of one {splits['group_by']}" if splits["group_by"] else ""
        yield (
            f"{'Any other' if official else 'The'} splits are stratified, with the seed {options['seed']}. "
            f"Near-duplicates (Levenshtein similarity {splits['similarity']:g}){group} stay together."
        )


def _plain(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*\[\]<>|&]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
