"""The ledges of a 3D level: find where the floor ends, follow each fall, and merge the edges into runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from falldamage.levels.arcs import stepped_arc, thrown_arc
from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.ledges.leaving import Falls, follow_falls
from falldamage.levels.ledges.runs import FALL_BAND, merge_runs
from falldamage.levels.ledges.trajectories import Takeoff
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.moves.builder import GraphBuilder
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.takeoffs import every_second
from falldamage.levels.placing import place_markers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import CrossSection, LandsOn, Ledges, Plan, SpaceSurvey
from falldamage.levels.surfaces import Surfaces
from falldamage.levels.surveying.passages import Explored, explore_finely_enough
from falldamage.levels.surveying.plans import DrawingLayers, ReachedFloors, section_along
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.mesh.borders import BorderEdges, EdgePoints, find_borders, locate_edges
from falldamage.levels.terrain.mesh.builder import World
from falldamage.levels.terrain.mesh.geometry import Geometry
from falldamage.levels.terrain.mesh.spacing import MAX_FLIGHT_RANGE, size_in_words
from falldamage.levels.terrain.terrain import COMPASS, Takeoffs
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings, Move, Role
from falldamage.simulation.flight import Arc, Flight

_SUSPICIOUS_HEIGHT = 300  # metres
_BOTTOMLESS_DEPTH = 3  # metres below the level at which a bottomless fall is drawn to end


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshSurvey(SpaceSurvey):
    geometry: Geometry
    grid: Grid
    slope_limit: float
    reached_floors: ReachedFloors | None
    takeoff: Takeoff | None
    takeoff_point: Floats
    """For each ledge, the point on it whose fall was kept."""
    peak: Floats
    """For each ledge, the greatest height of that fall."""

    @cached_property
    def _layers(self) -> DrawingLayers:
        return DrawingLayers(self.geometry, self.grid, self.bounds[1, 2], self.slope_limit)

    def plan(self, max_height: float | None = None, lift_roofs: bool = True) -> Plan:
        return self._layers.plan(max_height, self.reached_floors if lift_roofs else None)

    def floor_at(self, east: float, north: float, max_height: float | None = None) -> Floats | None:
        return self._layers.floor_at(east, north, max_height)

    def arc(self, ledge: int) -> Floats:
        start, end = self.takeoff_point[ledge], self.ledges.landing[ledge]
        if self.takeoff is None:
            return stepped_arc(self.flight, start, end)
        return thrown_arc(self.takeoff.flight, start, end, self.peak[ledge], self.takeoff.speed)

    def section(self, ledge: int) -> CrossSection:
        return section_along(self.geometry, self.bounds, self.arc(ledge), self.ledges.outward[ledge])


def survey(
    level: MeshLevel,
    settings: LevelSettings,
    surfaces: Surfaces,
    motor: CharacterMotor,
    air: AirMove | None,
    cell: float,
    progress: Progress,
) -> MeshSurvey:
    progress(0)
    geometry = Geometry.of(level, settings, surfaces.roles)
    markers = place_markers(level, settings, surfaces.roles, geometry.boxes(Role.LADDER), geometry.boxes(Role.MOVING))
    takeoff, flight_range = None, 0.0
    if air and settings.move is not Move.STEP:
        flight = Flight.of(air)
        takeoff = Takeoff(flight, motor.run_speed, flight.jump_height if settings.move is Move.JUMP else 0)
        longest = Arc(flight, float(np.ptp(geometry.corners[2])), takeoff.rise, 0)
        flight_range = min(takeoff.speed * longest.duration + motor.radius, MAX_FLIGHT_RANGE)

    def explore(cell: float, thinner_by: float, progress: Progress) -> Explored:
        boxes, has_modifier = markers.boxes(), surfaces.has_modifier
        world = World(geometry, motor, cell, thinner_by, flight_range, boxes, has_modifier, stage(progress, 0, 0.55))
        neighbours, borders = find_borders(world, stage(progress, 0.55, 0.6))
        edge_points = locate_edges(world, borders, stage(progress, 0.6, 0.65))
        layout = Layout(world, neighbours, markers, surfaces.modifiers, settings.steep_lands)
        builder = GraphBuilder(layout, _takeoffs(world, layout, borders, edge_points), air, motor.run_speed)
        return Explored(world, borders, edge_points, builder, builder.build(stage(progress, 0.75, 1)))

    explored, doubts = explore_finely_enough(explore, motor.radius, cell, stage(progress, 0, 0.75))
    (world, borders, edge_points, builder, graph), layout = explored, explored.builder.layout
    reached_spans = np.append(graph.reached, False)[layout.node_of_span]

    falls = follow_falls(world, borders, edge_points, takeoff, settings.steep_lands, stage(progress, 0.75, 0.8))
    falls.is_drop[layout.beside_ladder(borders.column, borders.height, falls.below.stop)] = False
    ledges, middle = _ledges(world, layout, borders, edge_points, falls, reached_spans[borders.span])
    low_jump = builder.low_jump(graph, ledges.node, stage(progress, 0.8, 1))
    goal_jumps = builder.goal_jumps(graph, stage(progress, 0.8, 1))
    progress(1)
    return MeshSurvey(
        level=level,
        frame=level.frame(settings),
        ledges=ledges,
        graph=graph,
        flight=builder.flight,
        run_speed=motor.run_speed,
        radius=motor.radius,
        leaves_by_jump=settings.move is Move.JUMP,
        low_jump=low_jump,
        goal_jumps=goal_jumps,
        roles=surfaces.roles,
        modifiers=surfaces.modifiers,
        bounds=world.bounds,
        solid_bounds=world.solid_bounds,
        notes=(*builder.notes(graph), *_notes(world, falls, reached_spans[borders.span], settings.steep_lands)),
        doubts=doubts,
        cell=world.grid.cell,
        geometry=geometry,
        grid=world.grid,
        slope_limit=motor.slope_limit,
        reached_floors=ReachedFloors.over(world, reached_spans) if builder.has_spawn else None,
        takeoff=takeoff,
        takeoff_point=edge_points.point[middle],
        peak=world.grid.metres(falls.airborne.peak[middle]),
    )


def _takeoffs(world: World, layout: Layout, borders: BorderEdges, edge_points: EdgePoints) -> Takeoffs:
    beyond = np.stack(world.grid.place(borders.column), axis=1)
    leave = edge_points.point[:, :2] + edge_points.outward * world.radius
    past_kerb = np.hypot(*(beyond - leave).T) > 1.5 * world.grid.cell
    # Where a kill volume lies on the floor, the triangles have no edge to tell the direction.
    floor = world.solid.around(borders.column, borders.height)[0]
    floor_goes_on = (
        ~world.walkable[floor] & ~world.steep[floor] & (world.solid.top[floor] >= borders.height - world.step)
    )
    return Takeoffs(
        node=layout.node_of_span[borders.span],
        stand=world.standing_at(borders.span),
        leave=np.where((past_kerb | floor_goes_on)[:, None], beyond, leave),
        beyond=beyond,
        column=borders.column,
        feet=borders.height,
        heading=np.where(floor_goes_on[:, None], COMPASS[borders.direction], edge_points.outward),
        is_flown=every_second(world, borders.column, borders.direction),
    )


def _ledges(
    world: World, layout: Layout, borders: BorderEdges, edge_points: EdgePoints, falls: Falls, reached: Mask
) -> tuple[Ledges, Ints]:
    """Merge the border edges that are drops into ledges. Also returns the edge whose fall each ledge reports."""
    airborne, below, rows = falls.airborne, falls.below, np.flatnonzero(falls.is_drop)
    bottomless = below.stop == -SKY
    fall = np.where(bottomless, 0, airborne.peak - below.stop)
    depth_band = (below.depth - 1) // FALL_BAND
    caught = layout.ends_in_fixture(airborne.column, airborne.height, below.stop)
    modifier = layout.modifier_of_span[below.floor]
    traits = np.stack([below.lands_on, depth_band, reached, bottomless, caught, modifier], axis=1)
    start, end, middle = merge_runs(
        layout.neighbours, pick(borders, rows), pick(edge_points, rows), fall[rows], traits[rows], world.grid.cell
    )
    middle = rows[middle]
    ground = np.where(bottomless[middle], world.bounds[0, 2] - _BOTTOMLESS_DEPTH, world.grid.metres(below.stop[middle]))
    ledges = Ledges(
        start=start,
        end=end,
        outward=np.pad(edge_points.outward[middle], ((0, 0), (0, 1))),
        length=np.linalg.norm(end - start, axis=1),
        fall_height=np.where(bottomless[middle], np.nan, fall[middle] / TICKS_PER_METRE),
        landing=np.stack([*world.grid.place(airborne.column[middle]), ground], axis=1),
        surface=below.lands_on[middle],
        water_depth=below.depth[middle] / TICKS_PER_METRE,
        reachable=reached[middle],
        node=layout.node_of_span[borders.span[middle]],
        part=world.parts_of(borders.span[middle]),
        landing_node=layout.node_of_span[below.floor[middle]],
        landing_part=world.parts_of(np.where(below.lands_on[middle] == LandsOn.GROUND, below.floor[middle], NO_SPAN)),
        caught=caught[middle],
    )
    return ledges, middle


def _notes(world: World, falls: Falls, reached: Mask, steep_lands: bool) -> Iterator[str]:
    """Advice on the settings that most often make a survey look wrong. The verdict is right for them as they are."""
    if (size := np.ptp(world.solid_bounds, axis=0))[2] > _SUSPICIOUS_HEIGHT:
        yield f"{size_in_words(size)}. Check the scale: a level in centimetres has 100 units a metre."
    counted = falls.is_drop & reached
    many = max(counted.sum() // 10, 40)
    on_ground = counted & (falls.below.lands_on == LandsOn.GROUND)
    if steep_lands and (on_ground & world.steep[falls.below.floor]).sum() > 2 * many:
        yield "Many falls stop on a face too steep to stand on. To follow the slide, change On a Steep Face in Setup."
    if (on_ground & (falls.below.stop >= falls.airborne.peak - world.step * 1.25)).sum() > many:
        yield "Many ledges are only just higher than Step Height. If they are stairs, raise it in Character Motor."
