"""Measures falls from a body's position, once a physics step."""

import math

from falldamage.errors import InputError, quote
from falldamage.model.components import FallDamage
from falldamage.model.drops import Surface
from falldamage.simulation.rule import TOLERANCE, Landing, land


class FallTracker:
    """Reports each landing once. Up is positive.

    The fall runs from the top of the latest rise, or from where the ground was left, to the landing point.
    """

    def __init__(self, settings: FallDamage) -> None:
        self.settings = settings
        self._peak: float | None = None
        self._last_speed = 0.0
        self._airborne = False
        self._in_water = False
        self._just_reset = False

    def reset(self, y: float) -> None:
        """Start the fall again from here: after a ladder, a teleport, flight or a respawn."""
        self._peak = _finite("y", y)
        self._last_speed = 0.0
        self._airborne = False
        self._just_reset = True

    def update(
        self, y: float, vertical_speed: float, grounded: bool, surface: Surface | str = Surface.GROUND
    ) -> Landing | None:
        y, vertical_speed, surface = _finite("y", y), _finite("vertical_speed", vertical_speed), Surface(surface)
        in_water = surface is Surface.WATER
        supported = grounded or in_water
        landing = None
        if self._just_reset and self._peak is not None:
            # A respawn on the ground is no landing, but a body that is already lower has fallen.
            self._airborne, self._just_reset = y < self._peak - TOLERANCE, False
        if self._peak is None:
            self._peak = y
        elif (supported and self._airborne) or (in_water and not self._in_water):
            # Engines zero or reverse the speed on contact, so the last update may hold the real one.
            speed = max(0.0, -vertical_speed, -self._last_speed)
            landing = land(self.settings, max(0.0, self._peak - y), speed, surface)
        self._peak = y if supported or vertical_speed > 0 else max(self._peak, y)
        self._last_speed, self._airborne, self._in_water = vertical_speed, not supported, in_water
        return landing


def _finite(name: str, value: float) -> float:
    if not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {quote(value)}.")
    return value
