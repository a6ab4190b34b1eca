"""Which body is the player, and what the scene says about its size and its scripts."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from falldamage.errors import InputError
from falldamage.files.text import text_in
from falldamage.levels import trapezoids
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.names import has, is_moving, is_player
from falldamage.levels.markers import AttachedScript, SceneCharacter
from falldamage.levels.progress import quietly
from falldamage.levels.readers.character.saved import MOST_NODES, may_hold_stats, saved_numbers
from falldamage.levels.readers.godot.colliders import ColliderReader, describe
from falldamage.levels.readers.godot.nodes import PlacedNode
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Properties, Resource
from falldamage.levels.readers.godot.text_format import parse_text

_GRAVITY = {(2, 3): 98, (2, 4): 980, (3, 3): 9.8, (3, 4): 9.8}
"""The defaults, by the number of axes and the version of Godot."""
_STEPS_PER_SECOND = {3: "physics/common/physics_fps", 4: "physics/common/physics_ticks_per_second"}


def find_players(everything: list[PlacedNode]) -> list[PlacedNode]:
    """The bodies that are named so. Or else the one that carries the camera, or the only one that is a character."""
    bodies = [each for each in everything if each.node.kind in ("CharacterBody", "RigidBody") and not each.is_disabled]
    names = {each: describe(each).names for each in bodies}
    bodies = [each for each in bodies if not has(names[each][0], v.NOT_PLAYERS)]
    characters = [each for each in bodies if each.node.kind == "CharacterBody"]
    # Its own name is better evidence than its scene's or its script's, which another character may share.
    for candidates, count in itertools.product((characters, bodies), (1, None)):
        if named := [each for each in candidates if any(map(is_player, names[each][:count]))]:
            return [each for each in named if not set(each.ancestors()).intersection(named)]
    bodies = [each for each in bodies if not any(has(name, v.NOT_PLAYERS, v.PLATFORM) for name in names[each])]
    holders = {above for placed in everything if placed.node.kind == "Camera" for above in placed.ancestors()}
    if filming := [placed for placed in bodies if placed in holders and not is_moving(placed.node.name)]:
        return filming[:1]
    scripted = [each for each in bodies if each.node.kind == "CharacterBody" and "script" in each.node.values]
    controlled = [each for each in scripted if any(has(name, v.MAYBE_CONTROLLED) for name in names[each])]
    return controlled if len(controlled) == 1 else []


def scene_character(player: PlacedNode, project: GodotProject) -> SceneCharacter:
    """In the scene's units."""
    node = player.node
    colliders = ColliderReader(project).read(player, Facts(node.name))
    geometry = [each.geometry for each in colliders if not each.is_boundary]
    height = radius = None
    if geometry:
        pieces = np.concatenate(geometry)
        points = trapezoids.extent(pieces) if node.axes == 2 else pieces.reshape(-1, 3) - player.origin
        if node.axes == 3:  # measured along the body's own axes, so that the way it faces adds nothing
            basis = player.transform[:3, :3]
            points = points @ (basis / np.linalg.norm(basis, axis=0))
        size = np.ptp(points, axis=0)
        height, radius = _positive(size[1]), _positive(size[::2].max() / 2)
    slope_limit = None
    if node.type.startswith("CharacterBody"):  # in Godot 3 it is an argument in the script
        slope_limit = round(math.degrees(node.number("floor_max_angle", math.pi / 4)), 2)
    gravity = project.settings.get(f"physics/{node.axes}d/default_gravity", _GRAVITY[node.axes, node.version])
    falls_by_itself = node.kind == "RigidBody" and not node.get("custom_integrator")
    return SceneCharacter(
        height,
        radius,
        slope_limit=slope_limit,
        gravity=_positive(gravity) if project.root else None,
        gravity_scale=(_positive(node.get("gravity_scale", 1)) or 0) if falls_by_itself else 0,
        mass=_positive(node.get("mass")) or 1,
        steps_per_second=_positive(project.settings.get(_STEPS_PER_SECOND[node.version])) or 60,
        name=node.name,
        scripts=tuple(_attached_scripts(player, project)),
        folder=project.root,
    )


def _attached_scripts(player: PlacedNode, project: GodotProject) -> Iterator[AttachedScript]:
    scenes = {path.stem: path for path in project.builder.budget.files if path.suffix.lower() == ".tscn"}
    for placed in itertools.islice(player.family(), MOST_NODES):
        node = placed.node
        if node.get("script") is None and node.type != "Timer":
            continue
        outermost_first = [*reversed(list(placed.ancestors())), placed]
        names = [name for each in outermost_first for name in each.node.sources]
        files = (project.scene_path, *(scenes[name] for name in names if name in scenes))
        yield _attached(node.name, node, files, placed is player, project)
        for key, value in node.values.items():
            path = project.existing_file(value)
            text = text_in(path) if path and path.suffix.lower() == ".tres" and may_hold_stats(path) else None
            if path and text and "\nscript = " in text:
                with contextlib.suppress(InputError):
                    value = parse_text(text, path, quietly)
            if isinstance(value, Resource) and value.get("script") is not None:
                yield _attached(key, value, (path,) if path else files, placed is player, project)


def _attached(
    name: str, holder: Properties, files: tuple[Path, ...], is_on_body: bool, project: GodotProject
) -> AttachedScript:
    script = holder.get("script")
    source = str(script.get("script/source", "")) if isinstance(script, Resource) else project.existing_file(script)
    return AttachedScript(name, "" if script is None else source, saved_numbers(holder.values), files, is_on_body)


def _positive(value: object) -> float | None:
    """Single precision leaves noise after the fourth decimal."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return round(abs(float(value)), 4) if 0 < abs(value) < 1e9 else None
