"""Which marks there are, and what the last edit did to them."""

from typing import NamedTuple

from PySide6.QtCore import QObject

from falldamage import Preset
from falldamage.analysis.whole_game.marks import ClassMarks, JudgedMarks, LevelMark, by_class, freed_skips, marks_of
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.results import PresetResults
from falldamage_editor.state.workspace import Workspace


class _Moment(NamedTuple):
    """The rule and the marks as they were when an edit began."""

    rule: PresetResults
    marks: list[LevelMark]


class MarkHistory(QObject):
    """A skip that an edit makes free vanishes from the fresh results, which would look like a cure.

    So a drag keeps the marks that it began with, and such a skip stays among them until the next edit.
    """

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self._cache = workspace, Cache()
        self._preset = workspace.document.before_gesture
        self._before: _Moment | None = None
        self._before_last: _Moment | None = None
        self._dragging = False
        self._found: list[LevelMark] = []
        """The marks in the last results, less any that came during a drag."""
        self._freed: list[LevelMark] = []
        workspace.before_redraw.connect(self.catch_up)  # also while the curve is hidden, or it would miss edits
        workspace.document.replaced.connect(self._forget)
        self.catch_up()

    def catch_up(self) -> None:
        workspace, preset, game = self.workspace, self.workspace.preset, self.workspace.whole_game
        is_edited = preset is not self._preset
        if is_edited and not self._dragging:
            self._before_last, self._before = self._before, _Moment(PresetResults(self._preset), self.marks)
        if not workspace.document.in_gesture and (is_edited or self._dragging) and self._before:
            if preset == self._before.rule.preset:  # a drag that was cancelled is no edit
                self._before = self._before_last
            self._freed = self._freed_since(self._before) if self._before else []
        self._preset, self._dragging = preset, workspace.document.in_gesture and (is_edited or self._dragging)
        if not workspace.in_gesture:
            self._found = self._cache.get("found", game, lambda: marks_of(game) if game else [])

    def _forget(self) -> None:
        self._preset, self._dragging = self.workspace.preset, False
        self._before = self._before_last = None
        self._found, self._freed = [], []

    def _freed_since(self, before: _Moment) -> list[LevelMark]:
        judge = self.workspace.preset_judge
        classes = by_class(before.marks, self._classes_since(before)).items()
        pairs = ((marks.judged(before.rule.judge(name)), marks.judged(judge(name))) for name, marks in classes)
        return [mark for then, now in pairs for mark in freed_skips(then, now)]

    def _classes_since(self, before: _Moment) -> list[str | None]:
        """Those that there were then, and still are."""
        return [None, *(name for name in self._preset.variant_names if name in before.rule.preset.variant_names)]

    @property
    def marks(self) -> list[LevelMark]:
        found, freed = self._found, self._freed
        return self._cache.get("marks", (found, freed), lambda: list(dict.fromkeys([*found, *freed])))

    def _columns(self) -> dict[str | None, ClassMarks]:
        inputs = (self.marks, [None, *self.workspace.preset.variant_names])
        return self._cache.get("columns", inputs, lambda: by_class(*inputs))

    def judged(self, variant: str | None) -> JudgedMarks:
        """One class's marks, under the rule as it is at this moment."""
        marks, judge = self._columns()[variant], self.workspace.preset_judge
        return self._cache.get(f"now {variant!r}", (marks, self._preset), lambda: marks.judged(judge(variant)))

    def newly_broken(self) -> tuple[str | None, list[int]] | None:
        """The rows that the last edit broke, and whose: the chosen class's, or failing that the first other's."""
        if before := self._before:
            for variant in sorted(self._classes_since(before), key=lambda name: name != self.workspace.variant):
                if rows := self.judged(variant).worse_than(self._judged_at(before, variant)):
                    return variant, rows
        return None

    def _judged_at(self, moment: _Moment, variant: str | None) -> JudgedMarks:
        """The marks that there are now, under the rule of that moment."""
        marks, rule = self._columns()[variant], moment.rule
        return self._cache.get(f"then {variant!r}", (marks, rule), lambda: marks.judged(rule.judge(variant)))

    @property
    def character_before(self) -> Preset | None:
        """The chosen class before the last edit, if there was such a class."""
        before, variant = self._before, self.workspace.variant
        return before.rule.character(variant) if before and variant in self._classes_since(before) else None
