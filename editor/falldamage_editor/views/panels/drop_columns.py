"""The columns of the named drops' table."""

from collections.abc import Callable
from pathlib import PurePosixPath

from falldamage import NamedDrop, Outcome, Surface
from falldamage.analysis.named_drops import DropCheck, damage_range, judge_drops, title_of
from falldamage.model.building import changed
from falldamage.model.fields import FieldSpec
from falldamage.simulation.character import can_fall
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.choice import SURFACES, Choice, Options
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import field_for
from falldamage_editor.widgets.table import Column
from falldamage_editor.widgets.text_field import TextField

PINNED_IN = "Pinned in"
_MOST_LETTERS = 24
_MEASURED = ("height", "surface", "water_depth")
_SHOULD_BE: Options = [*((outcome, outcome.label) for outcome in Outcome), (None, "Anything")]


class _RangeField(TextField):
    """Both ends of the damage range in one cell. Giving a range says that the drop should hurt."""

    def __init__(self, workspace: Workspace, row: int) -> None:
        super().__init__(DocumentBinding(workspace, NamedDrop, ("drops", row), FieldSpec("Damage", "")))
        self.workspace = workspace
        self.setPlaceholderText("10 to 20")

    def shown(self) -> str:
        return damage_range(self.binding.get())

    def parse(self, text: str) -> object:
        from falldamage.files.pasted_drops import read_range

        drop = changed(self.binding.get(), min_damage=None, max_damage=None)
        if text.strip().lower() in ("", "any"):
            return drop
        bounds = read_range(text, self.workspace.preset_judge(drop.variant).full_health)
        return changed(drop, **bounds | {"expect": Outcome.HURT})


class DropColumns:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._cache = workspace, Cache()

    def all(self) -> list[Column]:
        workspace, drop, field = self.workspace, self._drop, self._field
        return [
            Column("Name", lambda row: title_of(drop(row), row), editor=field("name")),
            self._length("Height", "height", lambda _: True),
            self._choice("Jump", "jump", [(False, "No"), (True, "Yes")]),
            self._choice("Lands on", "surface", SURFACES),
            self._length("Depth", "water_depth", lambda each: each.surface is Surface.WATER),
            Column("With", lambda row: ", ".join(drop(row).modifiers) or "–", "Roll, Snow", editor=field("modifiers")),
            Column("Variant", lambda row: workspace.class_name(drop(row).variant), "Warrior", editor=field("variant")),
            self._choice("Should be", "expect", _SHOULD_BE),
            Column("Damage", self._range, "at least 10", editor=lambda row: _RangeField(workspace, row)),
            Column("Result", lambda row: _marked(workspace.drop_checks, row), "✕ Hurts 100.5", self._result_color),
            Column("Last saved", self._saved_result, "✕ Hurts 100.5", lambda _: colors().muted),
            Column(PINNED_IN, self._level, "castle.tmx", lambda _: colors().accent),
        ]

    def in_use(self) -> dict[str, bool]:
        """By title, whether each optional column has anything to say."""
        preset = self.workspace.measured
        has_modifiers = any(preset.modifier_names_of(name) for name in (None, *preset.variant_names))
        return {
            "Depth": any(drop.surface is Surface.WATER for drop in preset.drops),
            "With": has_modifiers or any(drop.modifiers for drop in preset.drops),
            "Variant": bool(preset.variants) or any(drop.variant for drop in preset.drops),
            "Last saved": self.workspace.document.last_saved is not None,
            PINNED_IN: any(drop.ledge for drop in preset.drops),
        }

    def widest(self) -> dict[str, str]:
        """These columns take only the room that they need, so that a small window still shows the result."""
        drops = self.workspace.measured.drops
        held = {
            "Lands on": {drop.surface.label for drop in drops},
            "With": {", ".join(drop.modifiers) for drop in drops},
            "Variant": {self.workspace.class_name(drop.variant) for drop in drops},
        }
        return {title: max(texts, key=len, default="")[:_MOST_LETTERS] for title, texts in held.items()}

    def _drop(self, row: int) -> NamedDrop:
        return self.workspace.measured.drops[row]

    def _field(self, name: str, options: Options | None = None) -> Callable[[int], Choice | TextField | None]:
        """A column's editor. Where the level decides the value there is none, and the designer is told so."""

        def editor(row: int) -> Choice | TextField | None:
            if self._drop(row).ledge is None or name not in _MEASURED:
                return field_for(DocumentBinding(self.workspace, NamedDrop, ("drops", row, name)), options)
            self.workspace.message.emit(f"This drop is pinned, so {self._level(row)} decides its height and its floor.")
            return None

        return editor

    def _length(self, title: str, name: str, applies: Callable[[NamedDrop], bool]) -> Column:
        def text(row: int) -> str:
            drop = self._drop(row)
            return self.workspace.preset.units.length(getattr(drop, name)) if applies(drop) else ""

        return Column(title, text, "10.5 tiles", editor=self._field(name))

    def _choice(self, title: str, name: str, options: Options) -> Column:
        words = dict(options)
        widest, editor = max(words.values(), key=len), self._field(name, options)
        return Column(title, lambda row: words[getattr(self._drop(row), name)], widest, editor=editor)

    def _range(self, row: int) -> str:
        return damage_range(self._drop(row)) or "any" if self._drop(row).expect is Outcome.HURT else ""

    def _level(self, row: int) -> str:
        ledge = self._drop(row).ledge
        return PurePosixPath(ledge.level).name if ledge else ""

    def _result_color(self, row: int) -> str:
        passed = self.workspace.drop_checks[row].passed if self.workspace.drop_checks else None
        return {True: colors().safe, False: colors().dead, None: colors().text}[passed]

    def _saved_result(self, row: int) -> str:
        saved, drops = self.workspace.document.last_saved, self.workspace.measured.drops
        if saved is None or not can_fall(saved):
            return "–"
        return _marked(self._cache.get("saved", (saved, drops), lambda: judge_drops(saved, drops)), row)


def _marked(checks: list[DropCheck], row: int) -> str:
    return f"{checks[row].mark} {checks[row].text}".strip() if checks else "–"
