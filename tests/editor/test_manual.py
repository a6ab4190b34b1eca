"""Help opens the manual, which is whole without the network."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtTest import QTest

from falldamage.files.library import data_path
from falldamage_editor.views.manual.page_html import page_html
from falldamage_editor.views.manual.window import ManualWindow, show_manual
from falldamage_editor.widgets.colors import LIGHT
from support.ui import LEFT, click, click_item, press, settle, type_into

FILLER = "A line.\n\n" * 80


@pytest.fixture
def manual(window, tmp_path):
    folder = tmp_path / "mon manuel é"
    (folder / "images").mkdir(parents=True)
    wide = QImage(3000, 300, QImage.Format.Format_RGB32)
    wide.fill(Qt.GlobalColor.red)
    wide.save(str(folder / "images" / "wide.png"))
    pages = {
        "README.md": "# Manual\n\n[Water](water.md#how-deep-is-deep), "
        "[hay](hay.md), [gone](gone.md), [web](https://example.invalid/)",
        "water.md": f"# Water\n\n![A pool](images/wide.png)\n\n{FILLER}"
        f"## How deep is `deep`?\n\nA soft landing.\n\n{FILLER}",
        "hay.md": "# Hay\n\nA soft\nlanding, as in [this preset](hay.json).\n\n```sh\ndrop <file> > out\n```",
        "about.md": "# About",
        "hay.json": '{"name": "<b>Hay</b>"}',
    }
    for name, text in pages.items():
        (folder / name).write_text(text, encoding="utf-8")
    manual = ManualWindow(window, folder)
    manual.show()
    settle()
    yield manual
    manual.close()


def click_link(browser, text):
    cursor = browser.document().find(text, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.selectionStart() + 1)
    QTest.mouseClick(browser.viewport(), LEFT, pos=browser.cursorRect(cursor).center())
    settle()


def listed(manual):
    return [
        manual.contents.item(row).text() for row in range(len(manual.pages)) if not manual.contents.isRowHidden(row)
    ]


def test_f1_opens_one_manual_on_its_front_page(window):
    press(window, Qt.Key.Key_F1)
    (manual,) = window.findChildren(ManualWindow)
    assert manual.isVisible()
    assert manual.browser.path == data_path("docs/README.md")
    manual.open("installing.md")
    assert show_manual(window) is manual
    assert manual.contents.currentItem().text() == "Installing"
    press(manual, Qt.Key.Key_Escape)
    assert not manual.isVisible()


def test_pages_are_listed_as_the_front_page_links_to_them(manual):
    assert listed(manual) == ["Manual", "Water", "Hay", "About"]
    click_item(manual.contents, "Hay")
    assert "drop <file> > out" in manual.browser.toPlainText()
    click_link(manual.browser, "this preset")
    assert '"<b>Hay</b>"' in manual.browser.toPlainText()


def test_a_link_goes_to_its_heading_and_back_returns(manual):
    browser = manual.browser
    click_link(browser, "Water")
    assert manual.contents.currentItem().text() == "Water"
    assert 0 <= browser.cursorRect(browser.document().find("How deep")).top() < 60
    click(manual, "Back")
    assert (browser.path.name, manual.back.isEnabled(), manual.forward.isEnabled()) == ("README.md", False, True)
    click_link(browser, "gone")
    assert "There is no such file" in browser.toPlainText()


def test_a_web_link_is_handed_to_the_system(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    click_link(manual.browser, "web")
    assert (opened, manual.browser.path.name) == ([QUrl("https://example.invalid/")], "README.md")


def test_a_wide_picture_is_drawn_to_fit(manual):
    click_item(manual.contents, "Water")
    for width in (1100, 800, 1900, 800):
        manual.resize(width, 600)
        settle()
        shown = manual.browser.viewport().grab().toImage()
        red = [y for y in range(shown.height()) if shown.pixelColor(shown.width() // 2, y) == Qt.GlobalColor.red]
        assert len(red) == pytest.approx(shown.width() / 10, rel=0.15)
        assert manual.browser.horizontalScrollBar().maximum() == 0
        click(manual, "Back")
        click(manual, "Forward")


def test_search_lists_the_pages_with_the_words_and_enter_steps_through_them(manual):
    type_into(manual.search, "Soft landing", enter=False)
    assert listed(manual) == ["Water (1)", "Hay (1)"]
    assert manual.browser.viewport().rect().contains(manual.browser.cursorRect())
    for page in ("water.md", "hay.md", "water.md"):
        assert (manual.browser.path.name, manual.browser.textCursor().selectedText()) == (page, "soft landing")
        QTest.keyClick(manual.search, Qt.Key.Key_Return)
    type_into(manual.search, "parachute")
    assert (listed(manual), manual.nothing_found.isVisible()) == ([], True)


def test_an_open_page_follows_the_theme(window, manual):
    window.set_theme("light")
    settle()
    link = QTextCursor(manual.browser.document().find("hay"))
    assert link.charFormat().foreground().color().name() == LIGHT.accent


@pytest.mark.parametrize("page", sorted(data_path("docs").glob("*.md")), ids=lambda page: page.name)
def test_every_link_and_picture_is_in_the_installed_manual(app, page):
    broken = []
    for link in re.findall(r'<(?:a href|img src)="(?!https?:)([^"]*)"', page_html(page)):
        address = QUrl.fromLocalFile(page).resolved(QUrl(link))
        target = Path(address.toLocalFile())
        if not target.is_file() or (address.fragment() and f'id="{address.fragment()}"' not in page_html(target)):
            broken.append(link)
    assert broken == []
