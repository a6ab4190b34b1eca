"""The line that the feet follow through the air, for drawing. No cost is worked out from it."""

from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Mask
from falldamage.levels.level import Floats
from falldamage.simulation.flight import Arc, Flight

_ELAPSED = np.linspace(0, 1, 48)
"""The share of the flight's time that has passed at each point."""
_SOON, _LATE = 1 - (1 - _ELAPSED) ** 8, _ELAPSED**3
"""Two ways to go from 0 to 1 over a flight: nearly at once, and mostly at its end."""


def ledge_arc(flight: Flight, start: Floats, end: Floats, peak: float, speed: float | None) -> Floats:
    """Over the height `peak`, and across at `speed` until a wall stops the body. With no speed it steps off, just fast
    enough to clear the edge.
    """
    share = 1 - (1 - _ELAPSED[:, None]) ** 2 if speed is None else _share(flight, start, end, peak, speed, False)
    return _in_flight(flight, start, end, peak, start + share * (end - start))


def steered_arc(flight: Flight, start: Floats, turn: Floats, end: Floats, peak: float, speed: float) -> Floats:
    """Past `turn`, which is where the body clears the edge. It flies on from there, or curves back round the edge."""
    turns_back = (turn - start)[:-1] @ (end - turn)[:-1] < 0
    if turns_back and turn[-1] > start[-1]:  # from under a ledge: the way down from it, backward
        across = start + (1 - _LATE[::-1, None]) * (turn - start) + _LATE[:, None] * (end - turn)
    elif turns_back:
        across = start + _SOON[:, None] * (turn - start) + _LATE[:, None] * (end - turn)
    else:
        across = start + _share(flight, start, end, peak, speed, True) * (end - start)
    return _in_flight(flight, start, end, peak, across)


def kept_clear(arc: Floats, has_room: Callable[[Floats], Mask]) -> Floats:
    """The same heights along the same track, but held back or hurried on where the body would cut through something."""
    if has_room(arc[1:-1]).all():
        return arc
    count = len(arc)
    everywhere = np.tile(arc, (count, 1, 1))  # each place on the track, at the height of each moment
    everywhere[..., -1] = arc[:, -1:]
    leads_on = has_room(everywhere.reshape(count * count, -1)).reshape(count, count).tolist()
    leads_on[0][0], leads_on[-1] = True, [False] * (count - 1) + [True]
    for moment in reversed(range(count - 1)):
        now, then = leads_on[moment], leads_on[moment + 1]
        for place in reversed(range(count)):
            now[place] &= then[place] or (place + 1 < count and now[place + 1]) or moment == count - 2
    if not leads_on[0][0]:
        return arc
    places = [0]
    for moment in range(1, count - 1):
        before, now, place = leads_on[moment - 1], leads_on[moment], places[-1]
        while not now[place] or (place < moment and now[place + 1] and before[place + 1]):
            place += 1
        places.append(place)
    return everywhere[np.arange(count), [*places, count - 1]]


def _arc(flight: Flight, start: Floats, end: Floats, peak: float) -> Arc:
    return Arc(flight, start[-1], max(peak - start[-1], 0), end[-1])


def _share(flight: Flight, start: Floats, end: Floats, peak: float, speed: float, slows_down: bool) -> Floats:
    """How much of the way across is done at each point, as a column. A body that is too slow is drawn faster."""
    distance = max(float(np.linalg.norm((end - start)[:-1])), 1e-9)
    spare = max(speed * _arc(flight, start, end, peak).duration / distance, 1)
    share: Floats = 1 - (1 - _ELAPSED) ** min(spare, 8) if slows_down else np.minimum(_ELAPSED * spare, 1)
    return share[:, None]


def _in_flight(flight: Flight, start: Floats, end: Floats, peak: float, points: Floats) -> Floats:
    """Gives the `points` their heights."""
    arc = _arc(flight, start, end, peak)
    points[:, -1] = arc.peak - flight.below_peak(_ELAPSED * arc.duration - flight.rise_time(arc.rise), np)
    points[points[:, -1].argmax(), -1] = arc.peak
    points[0], points[-1] = start, end
    return points
