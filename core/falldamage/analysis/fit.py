"""The Fall Damage and Air Move settings that come closest to a classic game."""

import math
from typing import NamedTuple

import numpy as np

from falldamage.analysis.closest import Shape, Shares, closest_lines, closest_stairs, closest_steps
from falldamage.analysis.problems import find_problems
from falldamage.analysis.solver.demands import HEIGHT_GRIDS, coarsest
from falldamage.errors import FieldError, InputError, quote
from falldamage.games.game import Game
from falldamage.games.game_falls import fall, stairs
from falldamage.games.judge import GameJudge
from falldamage.games.rules import mercy
from falldamage.model.building import build, changed
from falldamage.model.components import AirMove, CharacterMotor, FallDamage, Health
from falldamage.model.damage_curve import MOST_POINTS, CurvePoint, CurveUnit, DamageCurve
from falldamage.model.edit import with_value
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.model.units import METRES, Units, points, short, tidy
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.character import height_rule
from falldamage.simulation.flight import Flight
from falldamage.simulation.judge import PresetJudge

_ROUNDING_ERROR_PERCENT = 0.003
"""The error, in percent of full health, that rounder numbers may add."""
_TIE_PERCENT = 0.015
"""Fits this close are equally good, and the one with the fewer problems is taken."""


class Fit(NamedTuple):
    """`max_error` is in percent of full health. `note` says where that error is, and what the preset cannot do."""

    preset: Preset
    max_error: float
    note: str


class _Target(NamedTuple):
    """The game's shares of full health, at each whole height up to its first deadly one or the end of its table."""

    game: Game
    scale: float
    shares: Shares

    def fitted(self, preset: Preset) -> Shares:
        judge = PresetJudge(preset)
        return judge.costs(np.arange(1, len(self.shares) + 1) / self.scale).damage / judge.full_health

    def errors(self, preset: Preset, everywhere: bool = False) -> Shares:
        """In percent. Unless `everywhere`, the whole heights beside the thresholds of a line or Steps count as 0."""
        errors = 100 * np.abs(self.fitted(preset) - self.shares)
        if not everywhere and preset.damage_curve is None:
            heights = np.arange(1, len(errors) + 1)
            for threshold in (
                preset.fall_damage.safe_height,
                preset.fall_damage.deadly_height,
                height_rule(preset).speed_gate(),
            ):
                errors[np.abs(heights - threshold * self.scale) < 0.995] = 0
        return errors

    def worst(self, preset: Preset, everywhere: bool = False) -> float:
        return float(self.errors(preset, everywhere).max())


def fit_game(
    game: Game,
    steps: bool | None = None,
    units_per_metre: float | None = None,
    units: Units = METRES,
    curve: bool = False,
) -> Fit:
    """The preset with the least worst error.

    `steps` is None for the closer mode. With `curve`, a Damage Curve is added if that comes closer. `units` only words
    the note.
    """
    scale = GameJudge(game, units_per_metre).scale
    shares = stairs(game, game.table_top, capped=True).at(np.arange(1.0, game.table_top + 1)) / game.full_health
    target = _Target(game, scale, shares[: np.searchsorted(shares, 1) + 1])
    try:
        presets = _candidates(target, steps)
        if curve and min(target.worst(preset, everywhere=True) for preset in presets) > _TIE_PERCENT:
            presets = [_with_stairs(_body(game, scale), target)]
    except FieldError as cause:
        raise InputError(f"{game.title} does not fit in a preset at {quote(scale)} units a metre: {cause}") from None
    least = min(map(target.worst, presets))
    best = min((preset for preset in presets if target.worst(preset) <= least + _TIE_PERCENT), key=_drawbacks)
    preset = best if best.damage_curve else _rounded(target, best)
    error = round(target.worst(preset), 6)
    description = f"The closest settings to {game.title}, at {short(scale, 6)} map units a metre. "
    preset = changed(preset, description=description + _note(target, preset, error, METRES))
    return Fit(preset, error, _note(target, preset, error, units))


def _drawbacks(preset: Preset) -> tuple[bool, int]:
    found = [problem.id for problem in find_problems(preset)]
    return "jump-hurts" in found, len(found)


def _candidates(target: _Target, steps: bool | None) -> list[Preset]:
    """The simplest first."""
    body = _body(target.game, target.scale)
    if not target.shares.any():
        harmless = (
            {"safe_height": LIMIT - 1, "deadly_height": LIMIT}
            if steps is False
            else {"steps": True, "first_step": 0, "second_step": 0}
        )
        return [changed(body, fall_damage=changed(body.fall_damage, **harmless))]
    shapes = [] if steps else list(closest_lines(target.shares))
    if steps is not False:
        shapes.append(closest_steps(target.shares))
    return [_with_shape(body, target, shape) for shape in shapes]


def _body(game: Game, scale: float) -> Preset:
    """The game's character, with its gravity, speed cap and simulated jump."""
    motion = game.motion
    air = {
        "gravity": tidy(motion.felt_gravity / scale, 4),
        "terminal_speed": None if math.isinf(motion.cap) else tidy(motion.cap * motion.rate / scale, 4),
        "jump_height": tidy(fall(game, 0, jump=True).flight.peak / scale, 3) if motion.jump else 0,
    }
    return Preset(
        name=game.title,
        health=Health(max_health=game.full_health),
        air_move=build(AirMove, air),
        character_motor=build(CharacterMotor, {"height": tidy(game.body_height / scale, 3)}),
    )


def _with_shape(body: Preset, target: _Target, shape: Shape) -> Preset:
    assert body.air_move
    game, scale = target.game, target.scale
    rule = {
        "safe_height": shape.safe / scale,
        "deadly_height": shape.deadly / scale,
        "minimum_landing_speed": Flight.of(body.air_move).fall_speed(shape.gate / scale),
    }
    if shape.steps:
        rule |= {"steps": True, "first_step": shape.steps[0], "second_step": shape.steps[1]}
        rule["minimum_landing_speed"] = tidy(game.least_speed * game.motion.rate / scale, 3)
    return changed(body, fall_damage=changed(body.fall_damage, **rule))


def _with_stairs(body: Preset, target: _Target) -> Preset:
    shares, scale = target.shares, target.scale

    def metres(height: float) -> float:
        """Any place between the same two whole map units will do, so take a round one."""
        found = coarsest(((height - 0.4) / scale, (height + 0.4) / scale), height / scale, HEIGHT_GRIDS)
        return found[1] if found else height / scale

    kills, last = bool(shares[-1] == 1), metres(len(shares) - 0.5)
    steps = [
        build(CurvePoint, {"at": metres(height), "damage": tidy(round(share * body.full_health, 6))})
        for height, share in closest_stairs(shares, MOST_POINTS)
    ]
    return changed(
        body,
        fall_damage=changed(body.fall_damage, safe_height=steps[0].at, deadly_height=last),
        damage_curve=DamageCurve(points=tuple(steps), unit=CurveUnit.POINTS, stepped=True, deadly_kills=kills),
    )


def _rounded(target: _Target, preset: Preset) -> Preset:
    """Give each number the fewest digits that add no error, not even beside a threshold."""
    limits = {everywhere: target.worst(preset, everywhere) + _ROUNDING_ERROR_PERCENT for everywhere in (False, True)}

    def is_as_good(rule: FallDamage) -> bool:
        trial = changed(preset, fall_damage=rule)
        in_order = rule.deadly_height > rule.safe_height + TOLERANCE
        return in_order and all(target.worst(trial, everywhere) <= limit for everywhere, limit in limits.items())

    for name in ("safe_height", "deadly_height", "first_step", "second_step", "minimum_landing_speed"):
        exact = getattr(preset.fall_damage, name)
        for digits in range(3, 10):
            rule = changed(preset.fall_damage, **{name: tidy(exact, digits)})
            if is_as_good(rule):
                preset = with_value(preset, ("fall_damage",), rule)
                break
    return preset


def _note(target: _Target, preset: Preset, error: float, units: Units) -> str:
    game, rule, shares = target.game, preset.fall_damage, target.shares
    if error == 0:
        return f"The worst error is 0 %: a fall costs the same with these settings as in {game.title}."
    at, full = int(target.errors(preset).argmax()), game.full_health
    jumps = int(np.count_nonzero(np.diff(shares)))
    shape = "Two steps" if rule.steps else "A straight line"
    sentences = [
        f"The worst error is {short(error, 1)} % of full health: a fall of {units.length((at + 1) / target.scale)} "
        f"({at + 1} map units) costs {points(shares[at] * full)} in {game.title} and "
        f"{points(target.fitted(preset)[at] * full)} with these settings.",
        f"{f'{MOST_POINTS} steps' if preset.damage_curve else shape} cannot be {game.family}, whose damage rises in "
        f"{'one jump' if jumps == 1 else f'{jumps} jumps'}"
        f"{', and whose mercy has no setting' if mercy in game.rules else ''}.",
    ]
    if rule.steps and shares[-1] == 1 > rule.second_step:
        sentences.append("Unlike the game, these settings never kill from full health.")
    if height_rule(preset).rule.deadly_kills and shares[-1] < 1:
        sentences.append(f"Unlike the game, these settings kill, from {units.length(rule.deadly_height)}.")
    if height_rule(preset).speed_gate() > rule.safe_height:
        sentences.append(
            f"Minimum Landing Speed delays damage to {units.length(height_rule(preset).speed_gate())} on purpose."
        )
    return " ".join(sentences)
