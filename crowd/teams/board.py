"""A round's open units as the dealer needs them, and writing down who got which."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2s
from math import inf

from crowd.models import Coder
from crowd.teams.dealing import Dealer, Hand, OpenUnit
from crowd.teams.roster import units_done
from studies.assignment.order import order_of
from studies.db.batches import batches
from studies.db.bulk import MANY, refresh_statistics, stream_rows
from studies.db.cursor import write_cursor
from studies.models import Allotment, Assignment, Round, Share

AT_ONCE = 1000
FIRST = -(2**30)
"""What an owner gives comes before all that is dealt."""
Origin, State = Allotment.Origin, Assignment.State
Pair = tuple[int, int]
"""The ids of a share and of a unit."""


class Board:
    """Coders go by the ids of their shares. With `anew`, only what they hold or an owner chose stays with them."""

    def __init__(self, round: Round, coders: list[Coder], *, anew: bool) -> None:
        self.round, self.coders, self.shuffled = round, coders, order_of(round) == "random"
        enrolments = {one.share_id: one.share.enrolment for one in coders if one.share.enrolment}
        done, most = units_done(enrolments.values()), round.spec.max_per_participant or inf
        self.done = Counter({share: done[one.pk] for share, one in enrolments.items()})
        hands = {
            one.share_id: Hand(one.credit + self.done[one.share_id], most - self.done[one.share_id])
            for one in coders
        }
        quotas = stream_rows(round.quotas.order_by("position"), "unit", "position", "places", "taken")
        self.units = {
            unit: OpenUnit(unit, position, places - taken) for unit, position, places, taken in quotas
        }
        self.dealer = Dealer(hands, list(self.units.values()))
        self.kept: dict[Pair, str] = {}
        """Unfinished work that the dealer cannot move, with its origin."""
        self.held: set[Pair] = set()
        self.stored: dict[Pair, tuple[int, str]] = {}
        self._read_assignments({one.pk: share for share, one in enrolments.items()})
        self._read_allotments(anew)

    def keep(self, share: int, unit: OpenUnit, origin: str) -> None:
        """Set a vacant place aside for this coder, out of the dealer's reach."""
        self.dealer.add(unit, share)
        unit.dealt.remove(share)
        unit.kept.add(share)
        self.kept[share, unit.id] = origin

    def release(self, share: int, unit: OpenUnit) -> None:
        """Make a place vacant that was dealt to this coder or kept for them."""
        if self.kept.pop((share, unit.id), None):
            unit.kept.remove(share)
            unit.dealt.add(share)
        self.dealer.remove(unit, share)

    def save(self) -> None:
        """Write what has changed, in short transactions unless the caller has begun one."""
        wanted = dict(self._allotted())
        gone = [pk for pair, (pk, origin) in self.stored.items() if wanted.get(pair) != origin]
        for ids in batches(gone, AT_ONCE):
            with write_cursor():
                Allotment.objects.filter(pk__in=ids).delete()
        new = [
            (share, unit, self._position(share, unit, origin), str(origin))
            for (share, unit), origin in wanted.items()
            if self.stored.get((share, unit), (0, ""))[1] != origin
        ]
        # People are at work meanwhile, and must not find the end of their queue before its start.
        for rows in batches(sorted(new, key=lambda row: row[2]), AT_ONCE):
            with write_cursor() as cursor:
                cursor.run(
                    f"""INSERT INTO studies_allotment (share_id, unit_id, position, origin)
                        VALUES {", ".join(["(%s, %s, %s, %s)"] * len(rows))} ON CONFLICT DO NOTHING""",
                    *(cell for row in rows for cell in row),
                )
        totals = self.done + Counter(share for share, _ in wanted)
        with write_cursor():
            for coder in self.coders:
                if coder.share.total != totals[coder.share_id]:
                    Share.objects.filter(pk=coder.share_id).update(total=totals[coder.share_id])
            self.round.shares.filter(coder=None).delete()
        if len(new) >= MANY:
            refresh_statistics(Allotment)

    def _allotted(self) -> Iterator[tuple[Pair, str]]:
        yield from self.kept.items()
        for unit in self.units.values():
            yield from (((share, unit.id), Origin.DEALT) for share in unit.dealt)

    def _position(self, share: int, unit: int, origin: str) -> int:
        position = self.units[unit].position
        if self.shuffled:
            position = _scattered(f"{self.round.seed}|{share}|{position}")
        return position + FIRST * (origin == Origin.GIVEN)

    def _read_assignments(self, shares: dict[int, int]) -> None:
        work = Assignment.objects.filter(enrolment__in=shares, purpose=Assignment.Purpose.WORK)
        rows = stream_rows(work.exclude(state=State.EXPIRED), "enrolment", "unit", "state", "surplus")
        for enrolment, pk, state, surplus in rows:
            if (unit := self.units.get(pk)) is None:
                continue
            share = shares[enrolment]
            placed = state in (State.ANSWERED, State.LEASED) and not surplus
            (unit.kept if placed else unit.barred).add(share)
            if state == State.LEASED:
                self.held.add((share, pk))
                self.kept[share, pk] = Origin.DEALT
                self.dealer.hands[share].load += 1
                self.dealer.hands[share].room -= 1
        for unit in self.units.values():
            self.dealer.note_overlap(unit.kept)

    def _read_allotments(self, anew: bool) -> None:
        by_origin, hands = defaultdict(list), self.dealer.hands
        rows = Allotment.objects.filter(share__round=self.round).order_by("position", "id")
        for pk, share, unit_id, origin in stream_rows(rows, "pk", "share", "unit", "origin"):
            self.stored[share, unit_id] = (pk, origin)
            if (share, unit_id) in self.held:
                self.kept[share, unit_id] = origin
            elif share in hands and (unit := self.units.get(unit_id)) and unit.is_new_to(share):
                by_origin[origin].append((share, unit))
        for origin in (Origin.GIVEN, Origin.MOVED, Origin.DEALT):
            for share, unit in by_origin[origin]:
                if hands[share].room <= 0 or (unit.vacant <= 0 and origin != Origin.GIVEN):
                    continue
                if origin != Origin.DEALT:
                    self.keep(share, unit, origin)
                elif not anew:
                    self.dealer.add(unit, share)


def _scattered(seed: str) -> int:
    return int.from_bytes(blake2s(seed.encode(), digest_size=4).digest()) >> 2
