"""A level often has no player of its own, and the project's main scene puts the two together."""

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.godot.instancing import SceneLibrary
from falldamage.levels.readers.godot.nodes import PlacedNode
from falldamage.levels.readers.godot.placing import place_nodes
from falldamage.levels.readers.godot.player import find_players, scene_character
from falldamage.levels.readers.godot.project import PROJECT_FILE, GodotProject
from falldamage.levels.readers.godot.resources import ResourceLink
from falldamage.levels.readers.scene_builder import SceneBuilder


def borrow_player(level_root: PlacedNode, project: GodotProject, fbx: FbxParser) -> PlacedNode | None:
    """Gives the level the main scene's character, and its start too if the main scene holds the level."""
    saved = project.settings.get("application/run/main_scene")
    if project.root is None or not isinstance(saved, str):
        return None
    # The main scene's other parts are not this level, so its notes and its bytes are kept apart.
    apart = GodotProject(SceneBuilder(project.scene_path), project.progress)
    main = apart.locate(ResourceLink(project.root / PROJECT_FILE, saved))
    if main is None or main == project.scene_path:
        return None
    builder = project.builder
    try:
        library = SceneLibrary(apart, fbx)
        everything = place_nodes(library.open(main), library)
        player = next(iter(find_players(everything)), None)
        builder.character = scene_character(player, apart) if player else None
        is_whole = not any(each.node.gaps for each in everything)
    except InputError:  # the level itself is sound, and opens without a player
        player, is_whole = None, False
    if player or not is_whole:
        for path in apart.builder.budget.files:
            builder.budget.watch(path)
    if player is None:
        if not is_whole:
            builder.notes.append(
                f"The scene has no player, and the main scene, {quote(main.name)}, cannot all be read."
            )
        return None
    is_used = project.scene_path in apart.builder.budget.files
    copies = [each for each in everything if is_used and project.scene_path.stem in each.node.sources]
    # A scene that is there many times is a piece of a level. One with a start of its own has the player moved there.
    gives_the_start = len(copies) == 1 and not builder.markers.starts
    if gives_the_start:
        in_level = level_root.transform @ np.linalg.pinv(copies[0].transform) @ player.transform
        builder.add_player(in_level[:3, 3].round(6))
    taken = "The start and the character are" if gives_the_start else "The character is"
    builder.notes.append(f"The scene has no player. {taken} taken from the main scene, {quote(main.name)}.")
    return player
