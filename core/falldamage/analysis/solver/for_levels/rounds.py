"""Finds the rule nearest the current one that fits every level and class. The levels have the last word."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

from falldamage.analysis.solver.for_levels.falls import NOT_FREE, way_falls
from falldamage.analysis.solver.for_levels.needs import (
    Need,
    NeedFinder,
    binding,
    finding_of,
    unmet,
    without_way,
)
from falldamage.analysis.solver.for_levels.remedies import Remedy, remedy_for
from falldamage.analysis.solver.solving import Solution, solve_for
from falldamage.analysis.whole_game.game import JudgeGame, WholeGame
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.levels.progress import Progress, never_backward, quietly, stage
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.drops import Outcome
from falldamage.model.preset import Preset
from falldamage.simulation.character import modules_of

UNREAD = ("level-missing", "level-incomplete")
_FIRST_SHARE = 0.7
"""Of the progress. The first round may have to survey the levels, and the others only price them."""
_UNSOLVED = Solution(None)


class Obstacle(Enum):
    """Why nothing was solved."""

    NO_LEVELS = auto()
    UNREAD = auto()
    """A level could not be read in full, or a pin is lost."""
    NONE_CHECKED = auto()
    NO_WAY = auto()
    """No way leads to a level's goal, whatever falls cost."""
    CLASH = auto()
    STILL_FAILS = auto()
    """Every need is met, and a level has a finding all the same."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GameSolution:
    start: Preset
    """With its pins measured."""
    before: WholeGame
    after: WholeGame
    """Under the last rule that was tried."""
    settings: Solution = _UNSOLVED
    obstacle: Obstacle | None = None
    needs: tuple[Need, ...] = ()
    clash: tuple[Need, ...] = ()
    """With the named drops in `clash_rows`, a smallest set that cannot hold together."""
    clash_rows: tuple[int, ...] = ()
    remedy: Remedy | None = None
    failing: tuple[Standing, ...] = ()
    """The levels that any other obstacle is about."""
    offer: "GameSolution | None" = None
    """After a clash: the solution with a Damage Curve added, if there is one."""

    @property
    def met(self) -> bool:
        return self.obstacle is None

    @property
    def left_out(self) -> list[Standing]:
        """The levels that could not be checked under either rule, but for those that stop the solver."""
        failing = set(self.failing)
        pairs = ((now, before) for now, before in self.with_earlier() if now not in failing)
        return [now for now, before in pairs if now.verdict is before.verdict is Verdict.UNCHECKED]

    def applied_to(self, preset: Preset) -> Preset:
        return self.settings.applied_to(preset)

    def with_earlier(self) -> list[tuple[Standing, Standing]]:
        """Each standing under the last rule, with the one under the first."""
        earlier = {(each.key, each.variant): each for each in self.before.standings}
        return [(each, earlier.get((each.key, each.variant), each)) for each in self.after.standings]


def solve_levels(
    preset: Preset, judge: JudgeGame, add_curve: bool = False, progress: Progress = quietly
) -> GameSolution:
    """As `solve`, for the preset's levels and its named drops together. Its paths are absolute.

    Raises MissingModuleError.
    """
    modules_of(preset)
    game = judge(preset, stage(progress, 0, _FIRST_SHARE), with_cures=False, extra=way_falls)
    begun = GameSolution(start=game.measured, before=game, after=game)
    if stopped := _stopped(begun):
        return stopped
    if len(begun.left_out) == len(game.standings):
        return replace(begun, obstacle=Obstacle.NONE_CHECKED if game.standings else Obstacle.NO_LEVELS)

    progress = never_backward(stage(progress, _FIRST_SHARE, 1))
    found = _in_rounds(begun, judge, add_curve, progress)
    if found.obstacle is Obstacle.CLASH and not found.settings.tried_curve:
        curved = _in_rounds(begun, judge, True, progress)
        if curved.met:
            return replace(found, offer=curved)
        found = curved  # what not even a curve can do is what the designer has to change
    if found.obstacle is not Obstacle.CLASH:
        return found
    remedy = remedy_for(found.start, found.needs, found.clash, found.clash_rows, add_curve, progress)
    return replace(found, remedy=remedy)


def _stopped(state: GameSolution) -> GameSolution | None:
    """What no rule can mend."""
    game = state.after
    unread = tuple(each for each in game.standings if any(fault.id in UNREAD for fault in each.faults))
    if unread or any(game.pin_problems()) or game.files.unmatched:
        return replace(state, obstacle=Obstacle.UNREAD, failing=unread)
    blocked = tuple(without_way(game.standings))
    return replace(state, obstacle=Obstacle.NO_WAY, failing=blocked) if blocked else None


def _in_rounds(state: GameSolution, judge: JudgeGame, add_curve: bool, progress: Progress) -> GameSolution:
    """Each round adds a new need that the last answer missed. A level has only so many falls, so this ends."""
    start = judged = state.start
    known: dict[object, Need] = {}
    for done in count():
        finder = NeedFinder(start, judged)
        needs = (need for now, before in state.with_earlier() for need in finder.needs_of(now, before))
        found = [need for need in needs if known.setdefault((need.why, need.standing.key, need.drop), need) is need]
        state = replace(state, needs=(*state.needs, *found))
        if done and not unmet(judged, found):
            break
        state = _meeting_all(state, add_curve, progress)
        if not state.met:
            return state
        if (answer := state.applied_to(start)) != judged:
            share = stage(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
            state = replace(state, after=judge(answer, share, with_cures=False, extra=way_falls))
            if stopped := _stopped(state):
                return stopped
        judged = answer
    failing = tuple(
        now
        for now, before in state.with_earlier()
        if (before.verdict is not Verdict.UNCHECKED if now.verdict is Verdict.UNCHECKED else _has_finding(now))
    )
    return replace(state, obstacle=Obstacle.STILL_FAILS, failing=failing) if failing else state


def _has_finding(standing: Standing) -> bool:
    return finding_of(standing, *NOT_FREE, "shortcut") is not None


def _meeting_all(state: GameSolution, add_curve: bool, progress: Progress) -> GameSolution:
    """Solves for the binding needs alone, and takes in another only if the answer misses it."""
    start, needs = state.start, list(state.needs)
    active, named = binding(needs), len(start.drops)
    while True:
        progress(0)
        settings = solve_for(start, [*start.drops, *(need.drop for need in active)], add_curve, strict=True)
        if settings.met:
            solved_for = set(map(id, active))
            if not (
                missed := unmet(settings.applied_to(start), [need for need in needs if id(need) not in solved_for])
            ):
                return replace(state, settings=settings, needs=tuple(needs))
            active += binding(missed)
            continue
        clash = tuple(active[row - named] for row in settings.conflict_rows if row >= named)
        if not (yielding := next((need for need in clash if need.otherwise), None)):
            rows = tuple(row for row in settings.conflict_rows if row < named)
            return replace(
                state, settings=settings, needs=tuple(needs), obstacle=Obstacle.CLASH, clash=clash, clash_rows=rows
            )
        needs = _after_giving_way(needs, yielding)
        active = binding(needs)


def _after_giving_way(needs: list[Need], yielding: Need) -> list[Need]:
    """Once one fall of an accepted shortcut kills, its other falls need nothing."""
    instead = yielding.given_way()

    def is_settled(need: Need) -> bool:
        is_its_own = need.standing is yielding.standing and need.why is yielding.why and bool(need.otherwise)
        return need is yielding or (is_its_own and instead.drop.expect is Outcome.DEAD)

    return [*(need for need in needs if not is_settled(need)), instead]
