"""What the views share: the document, and what is being tried against it but not saved."""

from functools import cached_property
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, MissingModuleError, Preset, Problem, find_problems
from falldamage.analysis.named_drops import Verdict, judge_drops
from falldamage.games.catalog import GAMES
from falldamage.games.judge import GameJudge
from falldamage.model.drops import Drop
from falldamage.model.edit import changed
from falldamage.simulation.drop import Playback
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage_editor.document import Document

LAST_SAVED = "last saved"


class Comparison(NamedTuple):
    """`slot` picks its colour, and stays the same while it is ticked. `preset` is set for another preset."""

    slot: int
    preset: Preset | None = None


class _Findings:
    """What several views ask about one preset, worked out once."""

    def __init__(self, preset: Preset) -> None:
        self.preset = preset

    @cached_property
    def problems(self) -> list[Problem]:
        return find_problems(self.preset)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        try:
            return judge_drops(self.preset)
        except MissingModuleError:
            return []


class Workspace(QObject):
    changed = Signal()
    """The one signal that views redraw from."""
    message = Signal(str)
    """A passing remark for the status bar."""
    notice = Signal(str)
    """Something that stays on screen until it is dismissed, or the next edit outdates it."""
    reveal = Signal(tuple)
    """Asks whichever view edits this place in the preset to show it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.drop = Drop(height=12)
        self.trying = False
        """True while a value that is not saved, such as the drop's height, is being dragged."""
        self.game: str | None = None
        """The classic game that judges the drop and the level, instead of the preset."""
        self.scales: dict[str, float] = {}
        """Units per metre by game, where the designer has changed the custom."""
        self.compared: dict[str, Comparison] = {}
        """By game id, preset path or LAST_SAVED."""
        self._findings = _Findings(self.preset)
        self.document.changed.connect(self.changed)

    @property
    def preset(self) -> Preset:
        return self.document.preset

    @property
    def in_gesture(self) -> bool:
        return self.trying or self.document.in_gesture

    @property
    def judge(self) -> Judge:
        return self.game_judge(self.game) if self.game else PresetJudge(self.preset)

    @property
    def body_height(self) -> float:
        """Of whoever the judge drops, in metres."""
        if self.game:
            return GAMES[self.game].body_height / self.game_judge(self.game).scale
        return self.preset.character_motor.height

    def game_judge(self, game: str) -> GameJudge:
        return GameJudge(GAMES[game], self.scales.get(game), self.preset.units)

    def set_game(self, game: str | None) -> None:
        full = self.judge.full_health
        self.game = game
        self.set_drop(health=self.drop.health if self.judge.full_health == full else None)

    def set_scale(self, game: str, units_per_metre: float) -> None:
        """A game's variants share its scale."""
        self.scales |= {key: units_per_metre for key, other in GAMES.items() if other.family == GAMES[game].family}
        self.changed.emit()

    def compare(self, key: str, shown: bool, preset: Preset | None = None) -> None:
        if not shown:
            self.compared.pop(key, None)
        elif key not in self.compared:
            taken = {comparison.slot for comparison in self.compared.values()}
            self.compared[key] = Comparison(next(slot for slot in count() if slot not in taken), preset)
        self.changed.emit()

    def comparisons(self) -> list[tuple[str, Judge, int]]:
        """The name, judge and colour slot of each curve that is laid over the designer's."""
        found: list[tuple[str, Judge, int]] = []
        for key, (slot, preset) in self.compared.items():
            if key in GAMES:
                found.append((GAMES[key].title, self.game_judge(key), slot))
            elif other := preset or self.document.saved:
                found.append((preset.name if preset else "Last saved", PresetJudge(other), slot))
        return found

    @property
    def problems(self) -> list[Problem]:
        return self._current().problems

    @property
    def verdicts(self) -> list[Verdict]:
        """One a named drop; none while a module is missing."""
        return self._current().verdicts

    def _current(self) -> _Findings:
        if self._findings.preset is not self.preset:
            self._findings = _Findings(self.preset)
        return self._findings

    def fix(self, problem: Problem) -> None:
        if problem.fix:
            self.document.apply(problem.fix.apply(self.preset), problem.fix.label)

    def set_drop(self, **values: object) -> None:
        self.drop = changed(self.drop, **values)
        self.changed.emit()

    def playback(self) -> Playback | str:
        """The trial drop, or why it cannot run."""
        try:
            return self.judge.play(self.drop)
        except FallDamageError as error:
            return str(error)
