"""Problems as warning boxes, each with its one-click fix."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from falldamage import Problem
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import STRETCH, Paragraph, button, column, label, menu_text, row


class ProblemBox(QFrame):
    def __init__(self, workspace: Workspace, problem: Problem, wide: bool) -> None:
        super().__init__()
        self.workspace, self.problem = workspace, problem
        self.setObjectName("warning")
        self.text = Paragraph()
        self.fix = button("", lambda: workspace.fix(self.problem))
        sign = label("⚠\ufe0e", "warning")
        line = row(sign, self.text, margins=(8, 6, 8, 6) if wide else (0, 0, 0, 0), grow={self.text: 1})
        if wide:
            line.addWidget(button("Show", self._reveal, help="Go to the setting or the place behind this problem."))
            line.addWidget(self.fix)
            self.setLayout(line)
        else:
            sign.setAlignment(Qt.AlignmentFlag.AlignTop)
            self.setLayout(column(line, row(STRETCH, self.fix), margins=(8, 7, 8, 7)))

    def show_problem(self, problem: Problem) -> None:
        self.problem = problem
        self.text.setText(problem.message)
        self.fix.setText(menu_text(problem.fix.label) if problem.fix else "")
        self.fix.setVisible(problem.fix is not None)
        self.show()

    def _reveal(self) -> None:
        self.workspace.go_to(self.problem)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._reveal()


class ProblemList(QWidget):
    """Shows at most `most`, since a thousand boxes could not be redrawn within a frame. Boxes are reused."""

    def __init__(self, workspace: Workspace, most: int, wide: bool = False) -> None:
        super().__init__()
        self.workspace, self.most, self._wide = workspace, most, wide
        self.boxes: list[ProblemBox] = []
        self._more = label(tone="muted")
        self._column = column(self._more, spacing=5)
        self.setLayout(self._column)

    def show_problems(self, problems: Sequence[Problem]) -> None:
        shown = problems[: self.most]
        for problem in shown[len(self.boxes) :]:
            self.boxes.append(ProblemBox(self.workspace, problem, self._wide))
            self._column.insertWidget(len(self.boxes) - 1, self.boxes[-1])
        for box, problem in zip(self.boxes, shown, strict=False):
            box.show_problem(problem)
        for box in self.boxes[len(shown) :]:
            box.hide()
        self._more.setText(f"and {len(problems) - len(shown)} more")
        self._more.setVisible(len(problems) > len(shown))
        self.setVisible(bool(problems))
