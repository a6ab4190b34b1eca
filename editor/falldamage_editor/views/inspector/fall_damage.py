"""The Fall Damage component: its seven rows, what they mean with Steps or a curve, and how the named drops fare."""

from PySide6.QtWidgets import QFrame

from falldamage import Preset
from falldamage.analysis.named_drops import title_of
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.inspector.card import Card
from falldamage_editor.widgets.basics import LineLabel, Note, flat_button, row, set_tone, tip

_MOST_NAMED = 8


class DropsBanner(QFrame):
    """One line for all named drops. It keeps its size whether they pass or fail, so no field moves during a drag."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setObjectName("drops")
        self.text = LineLabel()
        link = flat_button("Show", lambda: workspace.reveal.emit(("drops", (self._failing or [0])[0])), "link")
        link.setAccessibleName("Show the named drops")
        self.setLayout(row(self.text, link, margins=(8, 3, 4, 3), grow={self.text: 1}))
        self._failing: list[int] = []

    def refresh(self) -> None:
        checks, drops = self.workspace.drop_checks, self.workspace.preset.drops
        count = sum(check.passed is not None for check in checks)
        self._failing = [index for index, check in enumerate(checks) if check.passed is False]
        self.setVisible(count > 0)
        if not count:
            return
        set_tone(self, "warning" if self._failing else "")
        if self._failing:
            names = ", ".join(title_of(drops[index], index) for index in self._failing[:_MOST_NAMED])
            failing = len(self._failing)
            self.text.setText(f"✕ {failing} {'drop fails' if failing == 1 else 'drops fail'}: {names}")
        else:
            self.text.setText("✓ The drop is met" if count == 1 else f"✓ All {count} drops are met")
        messages = [problem.message for problem in self.workspace.problems if problem.id == "drop-expectation"]
        self.setToolTip(tip("\n".join(messages[:_MOST_NAMED])))


class FallDamageCard(Card):
    def build(self) -> None:
        super().build()
        self.note, self.drops = Note(), DropsBanner(self.workspace)
        self.content.addWidget(self.note)
        self.content.addWidget(self.drops)

    def inputs(self) -> tuple[object, ...]:
        return (*super().inputs(), _meaning(self.workspace.character))

    def redraw(self) -> None:
        super().redraw()
        character, rows = self.workspace.character, self.forms[0].rows
        rows["steps"].set_enabled(character.damage_curve is None)
        for name in ("first_step", "second_step"):
            rows[name].set_enabled(character.damage_curve is None and character.fall_damage.steps)
        self.note.say(_meaning(character))

    def refresh(self) -> None:
        super().refresh()
        self.drops.refresh()


def _meaning(character: Preset) -> str:
    """What the rows do not say by themselves."""
    if curve := character.damage_curve:
        # Each fits one line, so that the rows below stay where they are.
        if curve.deadly_kills:
            return "The Damage Curve takes the place of Steps."
        return "The curve replaces Steps and Deadly Height."
    if character.fall_damage.steps:
        return "With Steps on, Deadly Height does not kill. It starts the Second Step."
    return ""
