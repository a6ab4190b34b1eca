"""Small levels whose forced fall and skips are known, since they are built to measure.

P starts on a balcony. Far to the right, stairs lead down to a last fall, and the way back to G is on the ground.

  |  _P___ ___________________
  |       ^ hole              |__
  | ^ edge                       |__
  |                                  | forced
  |_G__[plinth]______________________v___|
"""

from levels import maps

EDGE, HOLE = 4, 14
"""Where each of the two skips leaves the balcony, in metres from the left."""
_WIDTH, _STAIRS, _STAIR = 100, 70, 1.5


def tower(forced=0.0, skip=None, hole=None, landing="Yard", plinth="Plinth", spawn=0.0):
    """`skip` is the fall from the edge, and `hole` the lower one through the hole. With no `skip`, both are walled up.

    The forced fall ends on `landing`, and the start hangs `spawn` metres above the balcony.
    """
    top = max(skip or 0, forced, 3)
    blocks = [("Yard", 0, _STAIRS, -1, 0), (landing, _STAIRS, _WIDTH, -1, 0)]
    blocks += [("Side", -1, 0, -1, 60), ("Side", _WIDTH, _WIDTH + 1, -1, 60)]
    left = EDGE if skip else 0
    for start, end in [(left, HOLE), (HOLE + 1.5, _STAIRS)] if hole else [(left, _STAIRS)]:
        blocks.append(("Balcony", start, end, top - 0.2, top))
    if hole:  # it floats, so that the way back leads under it
        blocks.append((plinth, HOLE - 3, HOLE + 10, top - hole - 0.2, top - hole))
    right, height, last = _STAIRS, top, max(forced, 2.2)
    while height > last:
        above, height, right = height, max(height - _STAIR, last), right + 2
        blocks.append(("Stairs", right - 2.2, right, height - 0.2, height))
        blocks.append(("Stairs", right - 2.2, right - 2, height, above))
    layers = [
        maps.object_layer(maps.box(x0, -y1, x1 - x0, y1 - y0), name=f"{name} Floor") for name, x0, x1, y0, y1 in blocks
    ]
    points = [("Player", 8, top + spawn), ("Goal", 2, 0)]
    markers = ({"name": name, "point": True, "x": x * 16, "y": -y * 16} for name, x, y in points)
    return maps.tiled(*layers, maps.object_layer(*markers, name="Markers"), width=_WIDTH)
