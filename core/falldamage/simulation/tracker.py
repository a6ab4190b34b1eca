"""Measures falls from a body's position, once a physics step. The exported trackers repeat it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, TypeAdapter, ValidationError, with_config

from falldamage.errors import InputError, quote
from falldamage.model.components import FallDamage
from falldamage.model.drops import Surface
from falldamage.model.fields import Model
from falldamage.model.names import as_names, check_known
from falldamage.model.preset import Preset
from falldamage.model.varying import as_played
from falldamage.rule.compiled import compile_rule
from falldamage.rule.landing import TOLERANCE, Landing
from falldamage.rule.rises import air_jump_ends_fall, wall_moves

_Names = Annotated[set[str], PlainSerializer(lambda names: sorted(names))]


@with_config(Model.model_config)
@dataclass(slots=True)
class _Fall:
    """A tracker's state, as it is also saved. It has no None, which Unity's JsonUtility could not carry."""

    up: Literal[1, -1] = 1
    started: bool = False
    y: float = 0.0
    peak: float = 0.0
    speed: float = 0.0
    follows_floor: bool = False
    peak_over_floor: float = 0.0
    """The peak again, measured from a moving floor."""
    airborne: bool = False
    in_water: bool = False
    just_reset: bool = False
    gliding: bool = False
    switched_on: _Names = field(default_factory=set)
    for_next_landing: _Names = field(default_factory=set)
    forgiving: bool = False
    just_asked_to_forgive: bool = False
    may_be_thrown: bool = False


_SAVED_FALL = TypeAdapter(_Fall)


class FallTracker:
    """Reports each landing once. Up is positive, unless `up` is turned over.

    The fall runs from the top of the latest rise, or from where the ground was left, to the landing point.
    Only an upward speed is a rise, so a server may move a falling body up without ending its fall.
    With Air Jump Ends Fall off, a rise in open air ends nothing. Call `reset` for one that should, such as a dash.
    """

    def __init__(self, settings: FallDamage | Preset, *, variant: str | None = None) -> None:
        self.settings = settings
        if variant is not None:
            self.settings = as_played(self._preset(), variant)
        self.gliding = False
        """While this is on nothing is fallen, so a fall starts where the glide ends."""
        self._fall = _Fall()

    @property
    def up(self) -> int:
        """1, or -1 while gravity is turned over. Turning it starts the fall again."""
        return self._fall.up

    @up.setter
    def up(self, sign: int) -> None:
        if sign not in (1, -1):
            raise InputError(f"up must be 1 or -1, not {quote(sign)}.")
        fall = self._fall
        if sign != fall.up:
            here, fall.up = fall.y * fall.up, 1 if sign > 0 else -1
            if fall.started:
                self.reset(here)

    def reset(self, y: float) -> None:
        """Start the fall again from here: after a ladder, a teleport, flight or a respawn."""
        fall = self._fall
        fall.peak = fall.y = _finite("y", y) * fall.up
        fall.speed = fall.peak_over_floor = 0.0
        fall.airborne = fall.follows_floor = False
        fall.started = fall.just_reset = True

    def shift_origin(self, offset: float) -> None:
        """The game has added `offset` to the height of everything. The fall goes on."""
        offset = _finite("offset", offset) * self.up
        self._fall.y += offset
        if self._fall.started:
            self._fall.peak += offset

    def save_fall(self) -> dict[str, Any]:
        """The fall so far and the modifiers that are on, as plain data that JSON can hold."""
        plain = _SAVED_FALL.validate_python(asdict(self._fall) | {"gliding": bool(self.gliding)})  # no NumPy values
        return dict(_SAVED_FALL.dump_python(plain))

    def restore_fall(self, saved: Mapping[str, Any]) -> None:
        """Go on from what `save_fall` gave. A modifier that has left the rule since then is dropped."""
        unknown = dict.fromkeys(self.save_fall())  # so that a missing key is refused, and does not get its default
        try:
            fall = _SAVED_FALL.validate_python({**unknown, **saved} if isinstance(saved, Mapping) else saved)
        except ValidationError as failure:
            place = failure.errors()[0]["loc"]
            cause = f"{quote(place[0])} is missing or wrong" if place else "it is no dictionary"
            raise InputError(f"This is not a fall from save_fall(): {cause}.") from None
        for names in (fall.switched_on, fall.for_next_landing):
            names.intersection_update(self._preset().modifier_names)
        self._fall, self.gliding = fall, fall.gliding

    def set_modifier(self, name: str, on: bool = True) -> None:
        """Switch a landing modifier on or off, until it is switched again."""
        if on:
            self._fall.switched_on.update(self._known(name))
        else:
            self._fall.switched_on.difference_update(self._known(name))

    def modify_next_landing(self, name: str) -> None:
        self._fall.for_next_landing.update(self._known(name))

    def forgive_next_landing(self) -> None:
        """The next landing costs nothing, and its surface is reported as No Fall Damage."""
        self._fall.forgiving = self._fall.just_asked_to_forgive = True

    def fall_so_far(self, *, modifiers: str | Iterable[str] = ()) -> Landing:
        """The landing that it would be, if there were ground right here. Asking changes nothing."""
        height = self._fall.peak - self._fall.y if self._fall.started else 0.0
        return self._land(height, -self._fall.speed, Surface.GROUND, self._known(modifiers))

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
        at_wall: bool = False,
    ) -> Landing | None:
        """`modifiers` are the names of those that are on at this moment. An unknown one raises an InputError.

        On a lift, give its height as `floor_y` and its vertical speed as `floor_speed`, and go on giving them in the
        air. A fall that ends with them given is measured against the lift, so leave them out to land anywhere else.

        `slope` is the angle in degrees of the face that is touched. One past Slope Limit is no floor.

        `at_wall` says that the body touches a wall, or has only just left it. It tells a wall move from an air jump.
        """
        fall, modifiers, surface = self._fall, self._known(modifiers), Surface(surface)
        y, speed = _finite("y", y) * fall.up, _finite("vertical_speed", vertical_speed) * fall.up
        floor_speed = _finite("floor_speed", floor_speed) * fall.up
        floor_y = None if floor_y is None else _finite("floor_y", floor_y) * fall.up
        if _finite("slope", slope) and slope > self._preset().character_motor.slope_limit + TOLERANCE:
            grounded = False
        in_water = surface is Surface.WATER
        supported = grounded or in_water

        if fall.just_reset and fall.started:
            # A respawn on the ground is no landing, but a body that is already lower has fallen.
            fall.airborne, fall.just_reset = y < fall.peak - TOLERANCE, False
        lands = fall.started and ((supported and fall.airborne) or (in_water and not fall.in_water))
        peak = fall.peak if fall.started else y
        starts_again = supported or self.gliding
        rise_ends_fall = self._rise_ends_fall(speed, at_wall)
        height = peak - y
        if floor_y is None:
            fall.peak_over_floor = floor_speed = 0.0
        else:
            highest = fall.peak_over_floor if fall.follows_floor else peak - floor_y
            height = highest - (y - floor_y)
            rises = rise_ends_fall and speed > floor_speed
            fall.peak_over_floor = y - floor_y if starts_again or rises else max(highest, y - floor_y)
        fall.follows_floor = floor_y is not None
        self._follow_throw(y > fall.y, supported)

        landing = None
        if lands:
            # Engines zero or reverse the speed on contact, so the last update may hold the real one.
            landing = self._land(height, floor_speed - min(speed, fall.speed), surface, modifiers)
            if height > TOLERANCE:  # being grounded flickers, and that must not use up a roll
                fall.for_next_landing.clear()
                fall.forgiving, fall.may_be_thrown = False, fall.just_asked_to_forgive

        fall.peak = y if starts_again or (rise_ends_fall and speed > 0) else max(peak, y)
        fall.y, fall.speed, fall.airborne, fall.in_water = y, speed, not supported, in_water
        fall.started, fall.just_asked_to_forgive = True, False
        return landing

    def _rise_ends_fall(self, speed: float, at_wall: bool) -> bool:
        if not isinstance(self.settings, Preset) or air_jump_ends_fall(self.settings):
            return True
        # A jump that only passes a wall is slowing down. A wall jump gains speed, and a climb keeps it.
        return at_wall and speed > self._fall.speed - TOLERANCE and bool(wall_moves(self.settings))

    def _follow_throw(self, rising: bool, supported: bool) -> None:
        """Forgive again after a throw. A pad asks in the step that the body lands on it, which uses the request up."""
        fall = self._fall
        if fall.may_be_thrown and rising and not supported:
            fall.forgiving = True
        fall.may_be_thrown = fall.may_be_thrown and rising and supported

    def _land(self, height: float, speed: float, surface: Surface, modifiers: tuple[str, ...]) -> Landing:
        fall = self._fall
        if fall.forgiving and surface is Surface.GROUND:
            surface = Surface.NO_FALL_DAMAGE
        rule = compile_rule(self._preset()).with_modifiers({*modifiers, *fall.switched_on, *fall.for_next_landing})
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
