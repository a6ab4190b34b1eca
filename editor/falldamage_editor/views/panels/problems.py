"""The Problems panel. It says "No problems" only once every level has been checked."""

from collections.abc import Callable

from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import STRETCH, button, column, label, row, scrolling
from falldamage_editor.widgets.problem_list import ProblemList
from falldamage_editor.widgets.view import View

_LISTED_AT_FIRST = 30


class ProblemsPanel(View):
    def __init__(self, workspace: Workspace, check_all: Callable[[], None], stop: Callable[[], None]) -> None:
        super().__init__(workspace, "Problems")
        self.list = ProblemList(workspace, most=_LISTED_AT_FIRST, wide=True)
        self.summary = label(tone="muted")
        self.check = button("Check All Levels", check_all, help="Play every level as every class, in the background.")
        self.stop = button("Stop", stop)
        self.more = button("List More", self._list_more)
        heading = row(self.summary, self.check, self.stop, STRETCH, spacing=10)
        self.setLayout(
            column(scrolling(column(heading, self.list, row(self.more, STRETCH), STRETCH, margins=(14, 6, 14, 10))))
        )
        workspace.coverage_changed.connect(self._changed)

    def refresh(self) -> None:
        workspace, coverage = self.workspace, self.workspace.coverage
        self.list.show_problems(problems := workspace.problems)
        self.more.setVisible(len(problems) > self.list.most)
        self.summary.setText(self._summary())
        self.summary.setVisible(bool(self.summary.text()))
        self.check.setVisible(coverage.can_go_on)
        self.stop.setVisible(coverage.is_slow)

    def _list_more(self) -> None:
        self.list.most *= 2
        self.refresh()

    def _summary(self) -> str:
        workspace, coverage = self.workspace, self.workspace.coverage
        if unchecked := coverage.unchecked:
            which = "The level" if coverage.levels == 1 else f"{unchecked:,} of {coverage.levels:,} levels"
            lead = "" if coverage.can_go_on else "Checking… "
            return f"{lead}{which} {'has' if unchecked == 1 else 'have'} not been checked yet."
        if workspace.problems:
            return "Checking…" if coverage.is_slow else ""
        if coverage.busy or (workspace.preset.levels and workspace.whole_game is None):
            return "Checking…"
        if workspace.preset.levels and not coverage.levels:
            return "There is no level to check, since every file is passed over."
        return coverage.aside or "✓ No problems."
