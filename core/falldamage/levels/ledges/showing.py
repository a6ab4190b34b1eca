"""What is worked out for one ledge only when it is looked at: its falls by every move, and the arc of any fall."""

import numpy as np

from falldamage.levels.arcs import kept_clear, ledge_arc
from falldamage.levels.arrays import pick, stacked
from falldamage.levels.ledges.leaving import leap_off
from falldamage.levels.ledges.running import Running
from falldamage.levels.ledges.table import falls_table
from falldamage.levels.level import Floats
from falldamage.levels.moves.layout import Layout
from falldamage.levels.progress import quietly
from falldamage.levels.results import Falls
from falldamage.levels.terrain.terrain import FloorEdges, Terrain
from falldamage.model.levels import LeavesBy
from falldamage.simulation.flight import Flight
from falldamage.simulation.player import Player


def every_fall(layout: Layout, player: Player, edges: FloorEdges, kept: Falls, ledge: int) -> Falls:
    """Those that the survey `kept`, and then a run at top speed and a jump, if the player can."""
    edge, number = pick(edges, np.array([ledge])), np.array([ledge])
    falls = [pick(kept, kept.ledge == ledge)]
    if player.top_speed:
        run = Running(layout, player, edge).at_top_speed(np.array([0]))
        falls.append(falls_table(layout, number, LeavesBy.RUN, run.speed, run.fall, run.caught))
    if player.flight.jump_height:
        jump = leap_off(layout.terrain, player, edge, LeavesBy.JUMP, layout.steep_lands, quietly)
        falls.append(falls_table(layout, number, LeavesBy.JUMP, player.run_speed, jump))
    return stacked(falls)


def arc_of(terrain: Terrain, flight: Flight, falls: Falls, row: int) -> Floats:
    speed = None if falls.leaves_by(row) is LeavesBy.STEP else float(falls.speed[row])
    touch, landing = falls.first_touch[row], falls.landing[row]
    arc = ledge_arc(flight, falls.start[row], touch, float(falls.peak[row]), speed)
    arc = arc if speed is None else kept_clear(arc, terrain.has_room)
    return arc if np.array_equal(touch, landing) else np.vstack([arc, landing])
