"""The guide to checks in CI shows what the command really prints."""

import re
import shutil

from support import ROOT, command

GUIDE = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")


def test_each_check_reports_the_problems_that_the_guide_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources" / "levels", "levels")
    preset, game = re.findall(r"```json\n(.*?)```", GUIDE, re.DOTALL)
    (tmp_path / "game.json").write_text(game)
    (tmp_path / "player.json").write_text(preset)
    (tmp_path / "harsh.json").write_text(preset.replace('"deadlyHeight": 20', '"deadlyHeight": 12'))
    sessions = re.findall(r"```console\n\$ falldamage (.*?)\n(.*?)```", GUIDE, re.DOTALL)
    assert len(sessions) == 4
    for arguments, shown in sessions:
        ran = command(capsys, *arguments.split())
        assert re.fullmatch(re.escape(shown).replace("…", ".*"), ran.out)
        assert ran.code == ("error:" in shown)
