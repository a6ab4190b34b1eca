"""Measures falls from a body's position, once a physics step. The exported trackers repeat it."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import ValidationError

from falldamage.errors import InputError, quote
from falldamage.model.components import FallDamage
from falldamage.model.drops import Surface
from falldamage.model.fields import Model
from falldamage.model.names import as_names, check_known
from falldamage.model.preset import Preset
from falldamage.model.varying import as_played
from falldamage.rule.compiled import compile_rule
from falldamage.rule.landing import TOLERANCE, Landing


class _SavedFall(Model):
    """A tracker's state. It has no None, which Unity's JsonUtility could not carry in the exported twin."""

    up: Literal[1, -1]
    started: bool
    y: float
    peak: float
    speed: float
    follows_floor: bool
    peak_over_floor: float
    airborne: bool
    in_water: bool
    just_reset: bool
    gliding: bool
    switched_on: list[str]
    for_next_landing: list[str]
    forgiving: bool
    just_asked_to_forgive: bool
    may_be_thrown: bool


class FallTracker:
    """Reports each landing once. Up is positive, unless `up` is turned over.

    The fall runs from the top of the latest rise, or from where the ground was left, to the landing point.
    Only an upward speed is a rise, so a server may move a falling body up without ending its fall.
    """

    def __init__(self, settings: FallDamage | Preset, *, variant: str | None = None) -> None:
        self.settings = settings
        if variant is not None:
            self.settings = as_played(self._preset(), variant)
        self.gliding = False
        """While this is on nothing is fallen, so a fall starts where the glide ends."""
        self._up = 1
        self._peak: float | None = None
        self._peak_over_floor: float | None = None
        """The peak again, measured from a moving floor."""
        self._last_y = self._last_speed = 0.0
        self._airborne = self._in_water = self._just_reset = False
        self._switched_on: set[str] = set()
        self._for_next_landing: set[str] = set()
        self._forgiving = self._just_asked_to_forgive = self._may_be_thrown = False

    @property
    def up(self) -> int:
        """1, or -1 while gravity is turned over. Turning it starts the fall again."""
        return self._up

    @up.setter
    def up(self, sign: int) -> None:
        if sign not in (1, -1):
            raise InputError(f"up must be 1 or -1, not {quote(sign)}.")
        if sign != self._up:
            here, self._up = self._last_y * self._up, sign
            if self._peak is not None:
                self.reset(here)

    def reset(self, y: float) -> None:
        """Start the fall again from here: after a ladder, a teleport, flight or a respawn."""
        self._peak = self._last_y = _finite("y", y) * self._up
        self._peak_over_floor = None
        self._last_speed = 0.0
        self._airborne = False
        self._just_reset = True

    def shift_origin(self, offset: float) -> None:
        """The game has added `offset` to the height of everything. The fall goes on."""
        offset = _finite("offset", offset) * self._up
        self._last_y += offset
        if self._peak is not None:
            self._peak += offset

    def save_fall(self) -> dict[str, Any]:
        """The fall so far and the modifiers that are on, as plain data that JSON can hold."""
        return _SavedFall(
            up=1 if self._up > 0 else -1,
            started=self._peak is not None,
            y=self._last_y,
            peak=self._peak or 0.0,
            speed=self._last_speed,
            follows_floor=self._peak_over_floor is not None,
            peak_over_floor=self._peak_over_floor or 0.0,
            airborne=self._airborne,
            in_water=self._in_water,
            just_reset=self._just_reset,
            gliding=bool(self.gliding),
            switched_on=sorted(self._switched_on),
            for_next_landing=sorted(self._for_next_landing),
            forgiving=self._forgiving,
            just_asked_to_forgive=self._just_asked_to_forgive,
            may_be_thrown=self._may_be_thrown,
        ).model_dump()

    def restore_fall(self, saved: Mapping[str, Any]) -> None:
        """Go on from what `save_fall` gave. A modifier that has left the rule since then is dropped."""
        try:
            fall = _SavedFall.model_validate(saved)
        except ValidationError as failure:
            place = failure.errors()[0]["loc"]
            cause = f"{quote(place[0])} is missing or wrong" if place else "it is no dictionary"
            raise InputError(f"This is not a fall from save_fall(): {cause}.") from None
        known = set(self._preset().modifier_names)
        self._up, self.gliding = fall.up, fall.gliding
        self._peak = fall.peak if fall.started else None
        self._peak_over_floor = fall.peak_over_floor if fall.follows_floor else None
        self._last_y, self._last_speed = fall.y, fall.speed
        self._airborne, self._in_water, self._just_reset = fall.airborne, fall.in_water, fall.just_reset
        self._switched_on = known.intersection(fall.switched_on)
        self._for_next_landing = known.intersection(fall.for_next_landing)
        self._forgiving, self._may_be_thrown = fall.forgiving, fall.may_be_thrown
        self._just_asked_to_forgive = fall.just_asked_to_forgive

    def set_modifier(self, name: str, on: bool = True) -> None:
        """Switch a landing modifier on or off, until it is switched again."""
        if on:
            self._switched_on.update(self._known(name))
        else:
            self._switched_on.difference_update(self._known(name))

    def modify_next_landing(self, name: str) -> None:
        self._for_next_landing.update(self._known(name))

    def forgive_next_landing(self) -> None:
        """The next landing costs nothing, and its surface is reported as No Fall Damage."""
        self._forgiving = self._just_asked_to_forgive = True

    def fall_so_far(self, *, modifiers: str | Iterable[str] = ()) -> Landing:
        """The landing that it would be, if there were ground right here. Asking changes nothing."""
        height = 0.0 if self._peak is None else self._peak - self._last_y
        return self._land(height, -self._last_speed, Surface.GROUND, self._known(modifiers))

    def update(
        self,
        y: float,
        vertical_speed: float,
        grounded: bool,
        surface: Surface | str = Surface.GROUND,
        *,
        modifiers: str | Iterable[str] = (),
        floor_y: float | None = None,
        floor_speed: float = 0.0,
        slope: float = 0.0,
    ) -> Landing | None:
        """`modifiers` are the names of those that are on at this moment. An unknown one raises an InputError.

        On a lift, give its height as `floor_y` and its vertical speed as `floor_speed`, and go on giving them in the
        air. A fall that ends with them given is measured against the lift, so leave them out to land anywhere else.

        `slope` is the angle in degrees of the face that is touched. One past Slope Limit is no floor.
        """
        modifiers, surface = self._known(modifiers), Surface(surface)
        y, speed = _finite("y", y) * self._up, _finite("vertical_speed", vertical_speed) * self._up
        floor_speed = _finite("floor_speed", floor_speed) * self._up
        floor_y = None if floor_y is None else _finite("floor_y", floor_y) * self._up
        if _finite("slope", slope) and slope > self._preset().character_motor.slope_limit + TOLERANCE:
            grounded = False
        in_water = surface is Surface.WATER
        supported = grounded or in_water

        if self._just_reset and self._peak is not None:
            # A respawn on the ground is no landing, but a body that is already lower has fallen.
            self._airborne, self._just_reset = y < self._peak - TOLERANCE, False
        lands = self._peak is not None and ((supported and self._airborne) or (in_water and not self._in_water))
        peak = y if self._peak is None else self._peak
        starts_again = supported or self.gliding
        height = peak - y
        if floor_y is None:
            self._peak_over_floor, floor_speed = None, 0.0
        else:
            highest = peak - floor_y if self._peak_over_floor is None else self._peak_over_floor
            height = highest - (y - floor_y)
            self._peak_over_floor = y - floor_y if starts_again or speed > floor_speed else max(highest, y - floor_y)
        self._follow_throw(y > self._last_y, supported)

        landing = None
        if lands:
            # Engines zero or reverse the speed on contact, so the last update may hold the real one.
            landing = self._land(height, floor_speed - min(speed, self._last_speed), surface, modifiers)
            if height > TOLERANCE:  # being grounded flickers, and that must not use up a roll
                self._for_next_landing.clear()
                self._forgiving, self._may_be_thrown = False, self._just_asked_to_forgive
        self._peak = y if starts_again or speed > 0 else max(peak, y)
        self._last_y, self._last_speed, self._airborne, self._in_water = y, speed, not supported, in_water
        self._just_asked_to_forgive = False
        return landing

    def _follow_throw(self, rising: bool, supported: bool) -> None:
        """Forgive again after a throw. A pad asks in the step that the body lands on it, which uses the request up."""
        if self._may_be_thrown and rising and not supported:
            self._forgiving = True
        self._may_be_thrown = self._may_be_thrown and rising and supported

    def _land(self, height: float, speed: float, surface: Surface, modifiers: tuple[str, ...]) -> Landing:
        if self._forgiving and surface is Surface.GROUND:
            surface = Surface.NO_FALL_DAMAGE
        rule = compile_rule(self._preset()).with_modifiers({*modifiers, *self._switched_on, *self._for_next_landing})
        return rule.land(max(0.0, height), max(0.0, speed), surface)

    def _known(self, modifiers: str | Iterable[str]) -> tuple[str, ...]:
        names = as_names(modifiers)
        if names:
            check_known("modifier", names, self._preset().modifier_names)
        return names

    def _preset(self) -> Preset:
        return self.settings if isinstance(self.settings, Preset) else Preset(fall_damage=self.settings)


def _finite(name: str, value: float) -> float:
    if not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {quote(value)}.")
    return value
