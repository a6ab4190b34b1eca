"""A level whose paths were written on Windows is watched as well as opened."""

from editor.level_support import finish, opened, wait_for
from levels.maps import save
from levels.readers.test_tiled import tmx

TILESET = '<tileset name="t" tilewidth="16" tileheight="16"/>'


def test_a_tileset_that_arrives_in_another_letter_case_reloads_the_level(window, tmp_path):
    save(tmp_path / "levels/a.tmx", tmx(tileset='<tileset firstgid="1" source="Tiles.tsx"/>'))
    view = opened(window, tmp_path / "Levels/A.tmx")
    assert view.open_level.level.unread == ('"Tiles.tsx" is left out. There is no such file.',)
    save(tmp_path / "levels/tiles.tsx", TILESET)
    wait_for(lambda: view.open_level.level.unread == ())
    assert finish(view).open_level.error == ""
