"""What one class needs of the rule in one level, as drops."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from falldamage.analysis.named_drops import judge_drops
from falldamage.analysis.solver.for_levels.falls import NOT_FREE, PaidFall, WayFalls, is_same_fall
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.building import changed
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.modifiers import MOST_MODIFIERS
from falldamage.model.preset import Preset
from falldamage.simulation.character import Characters

_SURVIVED_SHARE = 0.999
"""The most of full health that an accepted way may come to cost."""
_ROUNDING = 1e-5
"""Metres. A fall's height is given rounded, which tells where a curve makes exactly that height free or deadly."""


class Why(Enum):
    FORCED = auto()
    SKIP = auto()
    ACCEPTED_DAMAGE = auto()
    ACCEPTED_SHORTCUT = auto()
    SPAWN = auto()


class Need(NamedTuple):
    why: Why
    standing: Standing
    fall: DemandedFall
    drop: NamedDrop
    counted: float
    """The height that the rule counts, after the modifiers."""
    otherwise: tuple[Outcome, ...] = ()
    """What would also do, if no rule can make the drop what it should be."""

    def given_way(self) -> "Need":
        drop = changed(self.drop, expect=self.otherwise[0], max_damage=None)
        return self._replace(drop=drop, otherwise=self.otherwise[1:])


def unmet(preset: Preset, needs: list[Need]) -> list[Need]:
    checks = judge_drops(preset, [need.drop for need in needs])
    return [need for need, check in zip(needs, checks, strict=True) if not check.passed]


def binding(needs: Iterable[Need]) -> list[Need]:
    """Of the needs that differ only in height: the lowest that must kill, and the tallest of the others.

    Those that are hardest to meet come first, so that a conflict names the levels that are furthest apart.
    """

    def hardest_first(need: Need) -> tuple[bool, float]:
        kills = need.drop.expect is Outcome.DEAD
        return kills, need.counted if kills else -need.counted

    kept: dict[object, Need] = {}
    for need in sorted(needs, key=hardest_first):
        kept.setdefault((need.drop.expect, need.drop.variant, need.drop.modifiers), need)
    return list(kept.values())


def finding_of(standing: Standing, *ids: str, is_accepted: bool = False) -> Finding | None:
    return next((each for each in standing.findings if each.id in ids and bool(each.accepted) == is_accepted), None)


class NeedFinder:
    """Compares how a level fares under the rule that was `judged` with how it did under the rule at the `start`."""

    def __init__(self, start: Preset, judged: Preset) -> None:
        self._start, self._judged, self._is_first = Characters(start), judged, judged is start
        self._now = self._start if self._is_first else Characters(judged)

    def needs_of(self, now: Standing, before: Standing) -> list[Need]:
        if now.verdict is Verdict.UNCHECKED and before.verdict is Verdict.UNCHECKED:
            return []
        spawns = self._spawns(now, before)
        if now.verdict is Verdict.UNCHECKED:
            return spawns
        forced = self._forced(now, before)
        return [*spawns, *forced, *self._skips(now, before), *self._shortcut(now, before, forced)]

    def _need(
        self, why: Why, standing: Standing, fall: DemandedFall, *outcomes: Outcome, most: float | None = None
    ) -> Need:
        modifiers = tuple(sorted({*standing.settings.modifiers, *fall.modifiers}))[:MOST_MODIFIERS]
        drop = NamedDrop(
            height=fall.height, variant=standing.variant, modifiers=modifiers, expect=outcomes[0], max_damage=most
        )
        counted = self._start[standing.variant].rule.with_modifiers(modifiers).total.counted_height(fall.height)
        return Need(why, standing, fall, drop, float(counted), outcomes[1:])

    def _forced(self, now: Standing, before: Standing) -> list[Need]:
        if finding_of(before, *NOT_FREE, is_accepted=True):
            if not finding_of(now, *NOT_FREE):
                return []
            accepted = finding_of(before, "forced-damage", is_accepted=True)
            if accepted and (kept := self._kept(Why.ACCEPTED_DAMAGE, before, accepted, falls_of(before).cheapest)):
                return kept
        fall = falls_of(now).forced
        if fall and fall.height and not self._is_first and finding_of(now, *NOT_FREE):
            fall = fall._replace(height=fall.height + _ROUNDING)
        return [self._need(Why.FORCED, now, fall, Outcome.SAFE)] if fall and fall.height else []

    def _skips(self, now: Standing, before: Standing) -> list[Need]:
        """Where falls cost alike, the skip may be the cheapest way, and be accepted as its damage."""
        way = falls_of(before).cheapest if finding_of(before, "forced-damage", is_accepted=True) else ()
        return [self._skip(now, fall) for fall in falls_of(now).skips if not _hurts_on(way, fall)]

    def _skip(self, standing: Standing, fall: DemandedFall) -> Need:
        """One that was free, and that only the solver's own answer turned into a shortcut, had best stay free."""
        need = self._need(Why.SKIP, standing, fall, Outcome.SAFE, Outcome.DEAD)
        return need if is_free(self._start, need.drop) else need.given_way()

    def _shortcut(self, now: Standing, before: Standing, forced: list[Need]) -> list[Need]:
        """The finding itself, which may be there without a skip: it goes by what ways cost, and not by heights."""
        if not finding_of(now, "shortcut"):
            return []
        worst, was = max(falls_of(now).shortest, key=lambda paid: paid.damage).fall, falls_of(before).shortest
        accepted = finding_of(before, "shortcut", is_accepted=True)
        if accepted and _hurts_on(was, worst) and (kept := self._kept(Why.ACCEPTED_SHORTCUT, before, accepted, was)):
            return kept
        need = self._skip(now, worst if self._is_first else worst._replace(height=max(worst.height - _ROUNDING, 0)))
        # A fall that is no taller than what the level forces on everybody is mild, and skips nothing.
        is_mild = self._is_first and any(need.counted <= each.counted for each in forced)
        return [] if is_mild else [need]

    def _kept(self, why: Why, before: Standing, finding: Finding, way: tuple[PaidFall, ...]) -> list[Need]:
        """Keeps an accepted way within what it may cost, shared among its falls as the cost is now.

        It is empty if the judged rule already does so.
        """
        assert finding.accepted and finding.cost
        most = self._start[before.variant].health.max_health * _SURVIVED_SHARE
        most = most if finding.accepted.cost is None else min(most, finding.accepted.cost)
        room, last = max(most / finding.cost, 1), (Outcome.DEAD,) if why is Why.ACCEPTED_SHORTCUT else ()
        needs = [
            self._need(why, before, fall, Outcome.HURT, Outcome.SAFE, *last, most=damage * room)
            if damage
            else self._need(why, before, fall, Outcome.SAFE, *last)
            for fall, damage in way
        ]
        return [need for need in unmet(self._judged, needs) if not is_free(self._now, need.drop)]

    def _spawns(self, now: Standing, before: Standing) -> list[Need]:
        """A start or a checkpoint that hangs above its floor must not come to kill."""
        if not finding_of(now, "bad-spawn"):
            return []
        falls = falls_of(before).survived_spawns
        needs = [self._need(Why.SPAWN, before, fall, Outcome.HURT, Outcome.SAFE) for fall in falls]
        return [need for need in unmet(self._judged, needs) if not is_free(self._now, need.drop)]


def _hurts_on(way: tuple[PaidFall, ...], fall: DemandedFall) -> bool:
    """A free hop over a hole leaves the same spot as the fall through it, so only what hurts is compared."""
    return any(paid.damage and is_same_fall(fall, paid.fall) for paid in way)


def falls_of(standing: Standing) -> WayFalls:
    falls: WayFalls = standing.extra or WayFalls()
    return falls


def is_free(characters: Characters, drop: NamedDrop) -> bool:
    character = characters[drop.variant]
    return not character.health_state().land(character.descend(drop).landing, drop.water_depth).amount


def without_way(standings: Iterable[Standing]) -> Iterator[Standing]:
    """Those that have no way even if no fall hurts, which no rule can cure."""
    return (each for each in standings if finding_of(each, "no-way") and not falls_of(each).forced)
