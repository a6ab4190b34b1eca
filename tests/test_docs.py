"""The manual's examples run, its links lead somewhere, and it names the whole public API."""

import re
import shlex
import shutil

import pytest

import falldamage
from support import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def files_to_save(page):
    return re.findall(r"ave this as `([\w.]+)`:\n\n```json\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources" / "levels", "resources/levels")
    for name, text in files_to_save(page):
        (tmp_path / name).write_text(text, encoding="utf-8")
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), {})
        else:
            for name, *arguments in filter(None, (shlex.split(line, comments=True) for line in code.splitlines())):
                ran = command(capsys, *arguments)
                assert (name, ran.code) == ("falldamage", 0), ran.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_in_the_manual():
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in falldamage.__all__ if f"`{name}" not in text] == []
