"""The Add Component menu, and what its search finds."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from falldamage import Preset
from falldamage.errors import Place
from falldamage.model.components import COMPONENTS
from falldamage.model.fields import spec_of
from falldamage.model.moves import MOVES
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import Action, tip
from falldamage_editor.widgets.search_menu import SearchMenu

_GROUPS = {
    "Gameplay": ("fall_damage", "damage_curve", "landing_modifiers", "health", "damage_types"),
    "Movement": ("air_move", "character_motor", *MOVES),
}
_MOST_WANTED = ("damage_curve", "landing_modifiers")
"""These are also offered directly, where a newcomer sees them."""
_VARIANT = "Variant, such as a class"
_OTHER_WORDS: dict[Place, str] = {
    ("sprint",): "run, running, fast, boost",
    ("crouch",): "duck, crawl, slide, sneak, prone, tunnel, morph ball",
    ("mantle",): "ledge grab, ledge climb, vault, pull up, hang, clamber",
    ("wall_jump",): "wall kick, walljump, shaft",
    ("wall_climb",): "climbing, wallclimb, wall run, cling, stamina",
    ("dash",): "air dash, dodge, blink, lunge",
    ("glide",): "glider, gliding, paraglider, parachute, float, hover, slow fall, cape, umbrella, wings",
    ("air_move", "air_jumps"): "double jump, doublejump, triple jump",
    ("air_move", "min_jump_height"): "variable jump, short hop, jump cut",
    ("health", "max_health"): "hp, hearts, hit points, life",
    ("character_motor",): "body, capsule, size, walk",
    ("landing_modifiers",): "roll, boots, surface, snow, hay, feather fall",
    ("damage_types",): "resistance, armour, armor",
    ("variants",): "classes, hero, role",
}
"""What else designers call a component, or one of its rows."""
_MOST_FOUND = 10


class AddMenu(SearchMenu):
    def __init__(self, parent: QWidget, workspace: Workspace, add: Callable[[str], None], add_variant: Action) -> None:
        super().__init__(parent, "Search, such as double jump", self._entries_for)
        self.workspace, self._add, self._add_variant = workspace, add, add_variant
        modules = self.addMenu("Character Modules")
        self.add_actions = {}
        for title, keys in _GROUPS.items():
            group = modules.addMenu(title)
            group.setToolTipsVisible(True)
            for key in keys:
                self.add_actions[key] = group.addAction(_title((key,)), partial(add, key))
                self.add_actions[key].setToolTip(tip(COMPONENTS[key].__doc__ or ""))
        self.addSeparator()
        self.setToolTipsVisible(True)
        self.addActions([self.add_actions[key] for key in _MOST_WANTED])
        self.addAction(_VARIANT, add_variant)

    def _entries_for(self, text: str) -> dict[str, Action]:
        """What the character already has is found too, and leads to its row. A double jump is such a row."""
        entries: dict[str, Action] = {}
        for place in _matches(text)[:_MOST_FOUND]:
            key = str(place[0])
            if key not in COMPONENTS:
                entries[_VARIANT] = self._add_variant
            else:
                title = f"{_title((key,))}: {_title(place)}" if place[1:] else _title(place)
                has = getattr(self.workspace.character, key) is not None
                entries[f"Go to {title}" if has else title] = partial(self._take, place, has)
        return entries

    def _take(self, place: Place, has: bool) -> None:
        if not has:
            self._add(str(place[0]))
        if has or place[1:]:
            self.workspace.reveal.emit(place)


def _title(place: Place) -> str:
    key = str(place[0])
    if key not in COMPONENTS:
        return _VARIANT
    return (spec_of(COMPONENTS[key], str(place[1])) if place[1:] else spec_of(Preset, key)).label


def _matches(text: str) -> list[Place]:
    """One place a component, best first. Each typed word must begin a word of one of its names."""
    typed = _words(text)
    found: dict[object, Place] = {}
    for place, name in _names():
        if typed and all(any(word.startswith(start) for word in _words(name)) for start in typed):
            found.setdefault(place[0], place)
    return list(found.values())


def _names() -> Iterator[tuple[Place, str]]:
    """The components' own names count most, then their other names, and then their rows."""
    for key in (*COMPONENTS, "variants"):
        yield (key,), _title((key,))
    for place, names in _OTHER_WORDS.items():
        for name in names.split(", "):
            yield place, name
    for key, model in COMPONENTS.items():
        for field in model.model_fields:
            yield (key, field), f"{_title((key,))} {_title((key, field))}"


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
