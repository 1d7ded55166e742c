"""From a file of judgments to all that its import would add. Nothing is written here."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from django.utils.text import slugify

from studies.documents.reading import validated
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.judgments import Judgments, Layout, Reading, Unclear, UnknownColumns, read_judgments
from studies.judgments.doubts.models import ADVICE, suspected
from studies.kinds import Kind, kinds
from studies.kinds.adoption import UNNAMED, is_unnamed
from studies.models import Round, Study, Upload
from studies.pseudonyms import public_name
from studies.schema.study import MAX_ROUNDS, RoundDocument
from studies.tables import listing
from studies.uploads.choices import Choices
from studies.uploads.judgments.annotators import Annotators, find_people
from studies.uploads.judgments.appending import given_before, units_in
from studies.uploads.judgments.codebooks import Offers, offers_in, with_rules
from studies.uploads.judgments.contributions import document_for, round_to_add_to, share_of, uploads_into
from studies.uploads.judgments.fitting import fit_to_round, layout_in, may_name_a_coder, new_labels, same_file
from studies.uploads.judgments.items import NewItems, find_new_items, rename_ids
from studies.uploads.judgments.settings import needed_by
from studies.uploads.judgments.writing import Collected
from studies.uploads.storage import read_once


@dataclass
class ImportedRound:
    spec: RoundDocument
    needs: dict[str, Any]
    """The settings that follow from this file."""
    items: NewItems
    people: Annotators
    collected: Collected
    counts: dict[str, int]
    warnings: list[str]
    offers: Offers | None


def importing_kinds() -> dict[str, Kind[Any]]:
    return {name: kind for name, kind in kinds().items() if kind.reads}


def read_upload(upload: Upload, choices: Choices) -> Judgments:
    known, layout, kind = importing_kinds(), choices.layout, choices.kind
    if kind and kind not in known:
        raise Refusal(f"Judgments cannot become a round of “{kind}”. {suggestion(kind, known)}")
    if choices.add_to:
        round = round_to_add_to(upload.study, choices.add_to)
        if kind not in (None, round.kind.name):
            raise Refusal(f"The round “{round.slug}” is of the kind “{round.kind.name}”, not “{kind}”.")
        layout, kind = layout_in(round, layout, upload.name), round.kind.name

    def read(layout: Layout) -> Judgments:
        shape, columns = known[kind].reads if kind else None, choices.columns
        how = repr((shape, columns, layout))
        return read_once(upload, how, lambda: read_judgments(*upload.file(), shape, columns, layout))

    try:
        judgments = read(layout)
    except UnknownColumns as unknown:
        if not layout.annotator or layout.people:
            raise
        # In one coder's file, the column of labels may be called anything.
        try:
            judgments = read(layout.but(people="files"))
        except UnknownColumns:
            raise unknown from None
    if layout.annotator and not judgments.annotators:
        judgments.annotators = [layout.annotator] * len(judgments)
    # In a study they would be participants, though no person stands beside them in this file.
    if layout.models != [] and (models := suspected(dict.fromkeys(judgments.annotators), Layout())):
        if layout.models is None:
            raise Unclear(
                f"{upload.name}: {listing(models, 5)} is named like a model, and would count as a person. {ADVICE}",
                [Reading("All annotators are people", {}, layout.but(models=[]), judgments.counts())],
            )
        judgments.warnings.append(f"Named like models, and counted as people: {listing(models)}.")
    return judgments


def fitting_kind(study: Study, judgments: Judgments, choices: Choices) -> Kind[Any]:
    if choices.add_to:
        return round_to_add_to(study, choices.add_to).kind
    if choices.kind:
        return kinds()[choices.kind]
    able = [kind for kind in kinds().values() if kind.reads == judgments.shape]
    return max(able, key=lambda kind: kind.fit(judgments))


def plan_round(upload: Upload, judgments: Judgments, choices: Choices) -> ImportedRound:
    """The level that the round gives the labels is put into `judgments.layout`."""
    if choices.prepare:
        raise Refusal("Only items can be prepared. Judgments keep the texts that were judged.")
    study, prefix, pseudonyms = upload.study, choices.id_prefix, choices.pseudonyms
    kind = fitting_kind(study, judgments, choices)
    round = round_to_add_to(study, choices.add_to) if choices.add_to else None
    if round:
        first = uploads_into(round)[0]
        prefix = prefix or first.choices.get("id_prefix", "")
        if pseudonyms is None:
            pseudonyms = (first.preview or {}).get("pseudonyms") or first.choices.get("pseudonyms")
        fit_to_round(round, judgments, prefix)
    elif prefix:
        rename_ids(judgments, {item: prefix + item for item in judgments.item_ids})
    adopted = kind.adopt(judgments)
    items, people = find_new_items(upload, judgments, prefix), find_people(upload, judgments, pseudonyms)
    collected, needs = _collect(judgments, people, adopted.values), needed_by(judgments, adopted.settings)
    met, offers = _meet_the_study(study, collected, round), None
    if round:
        if choices.settings or choices.round or choices.title:
            raise Refusal(f"The round “{round.slug}” keeps its name and settings when a file is added to it.")
        if judgments.not_offered:
            raise Refusal(
                "Not all of these judgments were offered the same options, which a round can keep only of its "
                "first file. Import this file as a new round."
            )
        spec = document_for(round, [*(share_of(one, round).settings for one in uploads_into(round)), needs])
    else:
        spec = with_rules(_new_document(upload, judgments, choices, kind, adopted.settings), judgments)
        if offers := offers_in(spec, judgments):
            places = {keys[0]: place for place, keys in enumerate(collected.units)}
            judged = zip(judgments.items, judgments.annotators, offers.versions, strict=True)
            collected.versions = {(places[item], people.names[name]): one for item, name, one in judged}
            met.append(
                f"Not all judgments were offered the same options. The round keeps that as {len(offers.gaps)} "
                "codebook versions, numbered anew, and takes no further files."
            )
    warnings = [*judgments.warnings, *adopted.warnings, *items.warnings, *people.warnings]
    warnings = list(map(people.without_ids, warnings)) + met
    warnings += _settle_level(judgments, kind, spec, choices.layout)
    counts = {
        "judgments": len(collected.answers),
        "items": len(judgments.item_ids),
        "new_items": len(items.fields["key"]),
        "annotators": sum(not is_unnamed(name) for name in collected.people),
        "units": len(collected.units),
        **({"texts_given": len(items.texts)} if items.texts else {}),
    }
    plan = ImportedRound(spec, needs, items, people, collected, counts, warnings, offers)
    if round:
        _meet_the_round(round, judgments, plan)
        if earlier := same_file(round, upload):
            warnings.insert(
                0, f"This file is an exact copy of {earlier}. As another person's, it inflates agreement."
            )
    return plan


def free_slug(study: Study, name: str, wanted: str | None) -> str:
    taken = set(study.rounds.values_list("slug", flat=True))
    if len(taken) >= MAX_ROUNDS:
        raise Conflict(f"A study may have {MAX_ROUNDS} rounds at most.")
    if wanted in taken:
        raise Conflict(f"The study has a round “{wanted}” already. Choose another name.")
    stem = slugify(PurePath(name).stem)[:40] or "imported"
    return wanted or next(
        slug for slug in chain([stem], (f"{stem}-{n}" for n in count(2))) if slug not in taken
    )


def _new_document(
    upload: Upload, judgments: Judgments, choices: Choices, kind: Kind[Any], settings: dict[str, Any]
) -> RoundDocument:
    if given := sorted(choices.settings.keys() & settings.keys()):
        raise Refusal(f"The setting “{given[0]}” follows from the file, and cannot be chosen.")
    sizes = Counter(judgments.items or map(frozenset, judgments.tuples)).values()
    # A round's slug is published, and a coder's file may bear their name.
    name = "judgments" if may_name_a_coder(upload.name, judgments) else upload.name
    document = {
        "slug": free_slug(upload.study, name, choices.round),
        "kind": kind.name,
        "title": choices.title,
        "judgments_per_unit": min(Counter(sizes).most_common(1)[0][0], 100_000) if sizes else None,
        "settings": settings | choices.settings,
    }
    return validated(RoundDocument, document)


def _settle_level(judgments: Judgments, kind: Kind[Any], spec: RoundDocument, chosen: Layout) -> list[str]:
    level = kind.variables(spec.settings)[0].level
    if judgments.shape != "labels":
        judgments.layout = judgments.layout.but(level=None)
        unused = chosen.level not in (None, level)
        return ["A level applies only to labels and ratings, and was not used."] * unused
    if chosen.level not in (None, level):
        raise Refusal(f"In a round of “{kind.name}” the labels are {level}. Choose another kind or level.")
    judgments.layout = judgments.layout.but(level=level)
    return []


def _collect(judgments: Judgments, people: Annotators, values: list[dict[str, Any]]) -> Collected:
    """Judgments of the same items in one order share a unit. Nobody has one twice, so a repeat gets its own."""
    names = [people.names[name] for name in judgments.annotators] or [UNNAMED] * len(judgments)
    if judgments.items:
        units: list[tuple[str, ...]] = [(item,) for item in judgments.item_ids]
        place = {item: index for index, item in enumerate(judgments.item_ids)}
        places = list(map(place.__getitem__, judgments.items))
    else:
        units, places = list(judgments.design), []
        seen, copies = Counter[tuple[Any, ...]](), dict[tuple[Any, ...], int]()
        for name, shown in zip(names, judgments.tuples, strict=True):
            seen[name, shown] += 1
            places.append(copies.setdefault((seen[name, shown], shown), len(units)))
            if places[-1] == len(units):
                units.append(shown)
    answers = list(zip(places, names, values, judgments.times or [0.0] * len(values), strict=True))
    answers.sort(key=lambda answer: answer[3])
    return Collected(
        units, {name: people.attributes.get(name, {}) for name in people.names.values()}, answers
    )


def _meet_the_study(study: Study, collected: Collected, round: Round | None) -> list[str]:
    """Leave out those who withdrew, and tell of those who are known from other rounds."""
    warnings = []
    withdrawn = set(study.withdrawals.values_list("pseudonym", flat=True))

    def withdrew(name: str) -> bool:
        """Only the pseudonym is left of them, so the usual spellings are tried."""
        return any(
            public_name(study, one) in withdrawn for one in {name, name.lower(), name.upper(), name.title()}
        )

    if gone := {name for name in collected.people if withdrawn and withdrew(name)}:
        collected.answers = [answer for answer in collected.answers if answer[1] not in gone]
        collected.people = {name: one for name, one in collected.people.items() if name not in gone}
        warnings.append(f"Annotators who withdrew from the study were left out: {len(gone):,}.")
        if not collected.answers:
            raise Refusal("All annotators of this file have withdrawn from the study.")
    others = study.participants.exclude(enrolments__round=round) if round else study.participants
    named = {name for name in others.values_list("pseudonym", flat=True) if not is_unnamed(name)}
    if known := collected.people.keys() & named:
        warnings.append(f"Annotators with the name of a participant count as that person: {len(known):,}.")
    return warnings


def _meet_the_round(round: Round, judgments: Judgments, plan: ImportedRound) -> None:
    """Tell of whatever suggests the wrong file, or the wrong name for its coder."""
    if replaced := list(given_before(round, plan.collected)):
        plan.counts["replaced"] = len(replaced)
        plan.warnings.append(
            f"Judgments that replace the same person's earlier ones: {len(replaced):,}, of which "
            f"{sum(old != new for old, new in replaced):,} differ. If they are somebody else's, change the name."
        )
    if labels := new_labels(round, judgments):
        plan.warnings.append(f"Labels that are new to the round: {listing(labels)}.")
    units = units_in(round, plan.collected)
    if judgments.items and (new := units.count(None)):
        plan.warnings.append(f"Items that are new to the round: {new:,} of {len(units):,}.")
