"""The manual's window: the list of pages, a search field, and the page."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from falldamage.files.library import data_path
from falldamage_editor.views.manual.browser import PageBrowser
from falldamage_editor.views.manual.pages import FRONT_PAGE, mentions, read_pages
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import STRETCH, boxed, button, column, label, row, tip

_Key = QKeySequence.StandardKey


def show_manual(parent: QWidget) -> "ManualWindow":
    """It opens where the reader left off."""
    manual = parent.findChild(ManualWindow) or ManualWindow(parent, data_path("docs"))
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    return manual


class ManualWindow(QWidget):
    def __init__(self, parent: QWidget | None, folder: Path) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.folder, self.pages = folder, read_pages(folder)
        self.browser = PageBrowser()
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([page.title for page in self.pages])
        self.nothing_found = label("No page has these words.", "muted", wrap=True)
        self.nothing_found.hide()
        self.back, self.forward = button("Back", self.browser.backward), button("Forward", self.browser.forward)
        self._arrange()
        self._connect()
        self.open(FRONT_PAGE)
        self.browser.setFocus()

    def _arrange(self) -> None:
        side = column(
            row(self.back, self.forward, STRETCH),
            self.search,
            self.nothing_found,
            self.contents,
            margins=(10, 10, 10, 10),
        )
        sidebar = boxed(side)
        sidebar.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        self.setLayout(row(sidebar, self.browser, spacing=0))
        self.resize(QSize(1160, 820).boundedTo(self.screen().availableSize() * 0.9))

    def _connect(self) -> None:
        self.browser.sourceChanged.connect(self._show_place)
        self.browser.historyChanged.connect(self._show_place)
        self.contents.currentRowChanged.connect(self._open_row)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._next_match)
        self.browser.highlighted.connect(self._show_address)
        for key, action in [
            (_Key.Find, self._start_search),
            (_Key.FindNext, self._next_match),
            (_Key.Back, self.browser.backward),
            (_Key.Forward, self.browser.forward),
            (_Key.Close, self.close),
            (_Key.Cancel, self.close),
        ]:
            QShortcut(key, self, action)

    def open(self, link: str) -> None:
        self.browser.follow(QUrl.fromLocalFile(self.folder / FRONT_PAGE).resolved(QUrl(link)))

    def _open_row(self, index: int) -> None:
        if index >= 0 and self.pages[index].path != self.browser.path:
            self.browser.follow(QUrl.fromLocalFile(self.pages[index].path))
            self.browser.show_match(first=True)

    def _show_place(self) -> None:
        index = next((index for index, page in enumerate(self.pages) if page.path == self.browser.path), -1)
        self.contents.setCurrentRow(index)
        self.back.setEnabled(self.browser.isBackwardAvailable())
        self.forward.setEnabled(self.browser.isForwardAvailable())
        self.setWindowTitle(f"{self.pages[index].title if index > 0 else 'Manual'} — {dialogs.TITLE}")

    def _show_address(self, link: QUrl) -> None:
        self.browser.setToolTip(tip(link.toString()) if link.scheme().startswith("http") else "")

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _search(self) -> None:
        """Only the pages that have the words stay in the list."""
        words = " ".join(self.search.text().split())
        for index, page in enumerate(self.pages):
            count = mentions(page, words)
            self.contents.item(index).setText(f"{page.title} ({count})" if words else page.title)
            self.contents.setRowHidden(index, not count)
        self.nothing_found.setVisible(not self._listed_rows())
        self.browser.search(words)
        if words and not self.browser.show_match(first=True):
            self._next_match()

    def _next_match(self) -> None:
        """After a page's last match comes the first of the next page."""
        rows, current = self._listed_rows(), self.contents.currentRow()
        if self.search.text().strip() and rows and not self.browser.show_match():
            self.contents.setCurrentRow(next((index for index in rows if index > current), rows[0]))
            self.browser.show_match(first=True)

    def _listed_rows(self) -> list[int]:
        return [index for index in range(len(self.pages)) if not self.contents.isRowHidden(index)]
