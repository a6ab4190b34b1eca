"""What is different between two reports on one game."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from falldamage.analysis.level_changes import finding_noun, is_other_length, same_finding, visits_change
from falldamage.analysis.whole_game.comparing import Trend, damage_text
from falldamage.errors import quote
from falldamage.export.game_report.record import FindingRecord, GameRecord, StandingRecord
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.fields import Quantity
from falldamage.model.names import listed
from falldamage.model.units import Units, points, short

_SAME_FALL = 0.05  # metres
_TOLD_WITH_THE_WAY = ("no-way", "forced-damage", "low-jump")
_OFTEN_MEANT = ("deadly", "bottomless")
_MOST_PLACES = 3
_NEW = "It has {count:,} new {noun}{at}.", Trend.WORSE
_NEW_AND_ACCEPTED = "It has {count:,} new {noun}{at}, which {are} accepted.", Trend.SAME
_ACCEPTED = "{count:,} {noun}{at} {are} now accepted.", Trend.SAME
_REOPENED = "{count:,} {noun}{at} {are} no longer accepted.", Trend.WORSE
_GONE = "{count:,} {noun}{at} {are} gone.", Trend.BETTER
_NOT_FOUND = "{count:,} {noun}{at} {are} no longer found.", Trend.SAME
"""In a level that cannot be finished or checked, it may only be out of reach, or out of sight."""
_CAN = {
    Verdict.FINISHABLE: "can be finished",
    Verdict.NO_WAY: "cannot be finished",
    Verdict.UNCHECKED: "is not checked",
}


class GameChange(NamedTuple):
    """All that has changed for one class in one level."""

    path: str
    room: str | None
    variant: str | None
    message: str
    twin: int
    """As in a LevelKey."""
    trend: Trend
    """SAME for what is neither better nor worse."""

    @property
    def record(self) -> dict[str, str | None]:
        return {"path": self.path, "room": self.room, "variant": self.variant, "message": self.message}


_Said = tuple[str, Trend]
_Key = tuple[str, str | None, str | None, int]


def changes_between(before: GameRecord, now: GameRecord, units: Units) -> list[GameChange]:
    """Those for the worse come first."""
    old, new = _by_key(before.levels), _by_key(now.levels)
    old_levels, new_levels = ({(path, room, twin) for path, room, _, twin in rows} for rows in (old, new))
    passed_over = {(each.path, each.room) for each in now.passed_over}

    def said_of(key: _Key) -> list[_Said]:
        path, room, _, twin = key
        if key not in old:
            lead = "This class is new here, and the level" if (path, room, twin) in old_levels else "It is new, and"
            verdict = new[key].verdict
            return [(f"{lead} {_CAN[verdict]}.", Trend.SAME if verdict is Verdict.FINISHABLE else Trend.WORSE)]
        if key in new:
            return list(_differences(old[key], new[key], units))
        if (path, room, twin) in new_levels:
            return [("This class no longer plays it.", Trend.SAME)]
        is_passed_over = bool({(path, room), (path, None)} & passed_over)
        return [("It is now passed over." if is_passed_over else "It is no longer among the levels.", Trend.SAME)]

    changes, order = [], [Trend.WORSE, Trend.BETTER, Trend.SAME]
    for key in new | old:
        if said := said_of(key):
            # The most telling difference is said first, and decides.
            trend = next((trend for _, trend in said if trend is not Trend.SAME), Trend.SAME)
            changes.append(GameChange(*key[:3], " ".join(words for words, _ in said), key[3], trend))
    return sorted(changes, key=lambda change: order.index(change.trend))


def rule_change(before: GameRecord, now: GameRecord, units: Units) -> str:
    """A sentence, or nothing. It belongs to no level, but is often the cause of what changed in them."""
    if not (before.rule and now.rule):
        return ""
    pairs = {
        "hurt": (before.rule.hurts_from, now.rule.hurts_from),
        "kill": (before.rule.kills_from, now.rule.kills_from),
    }

    def since(height: float | None) -> str:
        return "at no height" if height is None else f"from {units.length(height)}"

    parts = [
        f"{verb} {since(new)} instead of {since(old)}" for verb, (old, new) in pairs.items() if since(old) != since(new)
    ]
    return f"Falls now {', and '.join(parts)}." if parts else ""


def _by_key(rows: Sequence[StandingRecord]) -> dict[_Key, StandingRecord]:
    """Two entries for one file are told apart by their order."""
    seen, keyed = Counter[tuple[str, str | None, str | None]](), {}
    for row in rows:
        whose = row.path, row.room, row.variant
        keyed[(*whose, seen[whose])] = row
        seen[whose] += 1
    return keyed


def _differences(old: StandingRecord, new: StandingRecord, units: Units) -> Iterator[_Said]:
    if not new.is_surveyed:  # nothing is known of it, so nothing is called gone
        if old.is_surveyed:
            yield f"It can no longer be checked. {new.findings[0].message}", Trend.WORSE
        return
    if not old.is_surveyed:
        yield (
            f"It can be read again, and {_CAN[new.verdict]}.",
            Trend.SAME if new.verdict is not Verdict.FINISHABLE else Trend.BETTER,
        )
        return
    yield from _about_the_way(old, new, units)
    yield from _about_findings(old, new)
    if old.forced_fall is not None and new.forced_fall is not None:
        yield from _about_a_fall("forced fall", old.forced_fall, new.forced_fall, units)
        yield from _about_a_fall("skipping fall", old.skip_fall, new.skip_fall, units)


def _about_the_way(old: StandingRecord, new: StandingRecord, units: Units) -> Iterator[_Said]:
    def length(metres: float) -> str:
        return units.show(metres, Quantity.LENGTH, 0)

    if new.verdict is not old.verdict:
        if new.verdict is Verdict.FINISHABLE:
            yield f"It can now be finished, for {damage_text(new.damage or 0)}.", Trend.BETTER
        elif old.verdict is Verdict.FINISHABLE:
            yield f"It can no longer be {'finished' if new.verdict is Verdict.NO_WAY else 'checked'}.", Trend.WORSE
            yield from _about_shut_gates(new)
        elif new.verdict is Verdict.NO_WAY:
            yield "It has now been checked, and cannot be finished.", Trend.WORSE
            yield from _about_shut_gates(new)
        else:
            yield "It could not be finished, and can no longer be checked.", Trend.SAME
    elif old.damage is not None and new.damage is not None:
        if points(old.damage) != points(new.damage):
            words = f"The cheapest way now costs {damage_text(new.damage)} instead of {points(old.damage)}."
            yield words, Trend.WORSE if new.damage > old.damage else Trend.BETTER
        if old.length is not None and new.length is not None and is_other_length(old.length, new.length):
            yield f"The way is now {length(new.length)} long instead of {length(old.length)}.", Trend.SAME
        if visits := visits_change(*([visit.name for visit in each.visits] for each in (old, new))):
            yield f"The way {visits}.", Trend.SAME
    elif old.damage != new.damage:  # both are unchecked, so neither is called finished
        yield f"A way to the goal is {'no longer' if new.damage is None else 'now'} found.", Trend.SAME


def _about_shut_gates(standing: StandingRecord) -> Iterator[_Said]:
    if gates := [quote(gate) for each in standing.findings if each.id == "no-way" for gate in each.gates]:
        yield f"{listed(gates, _MOST_PLACES)} {'stay' if gates[1:] else 'stays'} shut.", Trend.WORSE


def _about_a_fall(name: str, old: float | None, new: float | None, units: Units) -> Iterator[_Said]:
    if old is not None and new is not None:
        if abs(old - new) > _SAME_FALL:
            yield f"The {name} is now {units.length(new)} instead of {units.length(old)}.", Trend.SAME
    elif new is not None:
        yield f"There is now a {name} of {units.length(new)}.", Trend.SAME
    elif old is not None:
        yield f"The {name} of {units.length(old)} is gone.", Trend.SAME


def _about_findings(old: StandingRecord, new: StandingRecord) -> Iterator[_Said]:
    """Each is looked for among the earlier ones, whether or not it was accepted."""
    left = [*old.findings, *old.accepted]
    happened: dict[tuple[_Said, str], list[FindingRecord]] = defaultdict(list)
    now = [*((each, False) for each in new.findings), *((each, True) for each in new.accepted)]
    places = {(each.id, each.at) for each in left}
    # Those that have not moved choose first, or a new neighbour could take their place.
    for finding, is_accepted in sorted(now, key=lambda pair: (pair[0].id, pair[0].at) not in places):
        earlier = same_finding(finding.id, finding.at or (), [each for each in left if _are_alike(each, finding)])
        left = [each for each in left if each is not earlier]
        if earlier is None:
            if finding.id not in _TOLD_WITH_THE_WAY:
                happened[_NEW_AND_ACCEPTED if is_accepted else _NEW, finding.id].append(finding)
        elif is_accepted != any(each is earlier for each in old.accepted):
            happened[_ACCEPTED if is_accepted else _REOPENED, finding.id].append(finding)
        elif finding.id == "shortcut" and (was := points(earlier.cost or 0)) != points(finding.cost or 0):
            yield f"The shortcut now costs {points(finding.cost or 0)} damage instead of {was}.", Trend.SAME
    for finding in (each for each in left if each.id not in _TOLD_WITH_THE_WAY):
        happened[_GONE if new.verdict is Verdict.FINISHABLE else _NOT_FOUND, finding.id].append(finding)
    for ((sentence, trend), kind), findings in happened.items():
        count, noun = len(findings), finding_noun(kind, len(findings))
        words = sentence.format(count=count, noun=noun, at=_places(findings), are="is" if count == 1 else "are")
        yield words, Trend.SAME if kind in _OFTEN_MEANT else trend


def _are_alike(one: FindingRecord, other: FindingRecord) -> bool:
    """A scene may have been a side view, and be 3D now."""
    is_same_kind = one.id == other.id and (one.id != "skipped" or one.keys == other.keys)  # a jump may skip several
    return is_same_kind and len(one.at or ()) == len(other.at or ())


def _places(findings: Sequence[FindingRecord]) -> str:
    positions = (each.position for each in findings if each.position and each.id != "level-incomplete")
    places = [f"({', '.join(short(round(value, 1)) for value in position)})" for position in positions]
    return f" at {listed(places, _MOST_PLACES)}" if places else ""
