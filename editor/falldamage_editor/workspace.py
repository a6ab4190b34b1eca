"""What the views share: the document, and what is being tried against it but not saved."""

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, Preset, Problem, find_problems
from falldamage.model.drops import Drop
from falldamage.model.edit import changed
from falldamage.simulation.drop import Playback
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage_editor.document import Document


class Workspace(QObject):
    changed = Signal()
    """The one signal that views redraw from."""
    message = Signal(str)
    """A passing remark for the status bar."""
    reveal = Signal(tuple)
    """Asks whichever view edits this place in the preset to show it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.drop = Drop(height=12)
        self.trying = False
        """True while a value that is not saved, such as the drop's height, is being dragged."""
        self._problems: tuple[Preset, list[Problem]] | None = None
        self.document.changed.connect(self.changed)

    @property
    def preset(self) -> Preset:
        return self.document.preset

    @property
    def in_gesture(self) -> bool:
        return self.trying or self.document.in_gesture

    @property
    def judge(self) -> Judge:
        return PresetJudge(self.preset)

    @property
    def problems(self) -> list[Problem]:
        if self._problems is None or self._problems[0] is not self.preset:
            self._problems = (self.preset, find_problems(self.preset))
        return self._problems[1]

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
