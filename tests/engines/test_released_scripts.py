"""A game has scripts from an earlier release. `version-1` and `version-2` hold some, as those releases wrote them."""

import shutil

import pytest

from engines.running import HERE
from falldamage.export.formats import FORMATS
from falldamage.export.writing import Export
from support import preset

each_script = pytest.mark.parametrize(
    "released", sorted(HERE.glob("version-*/*")), ids=lambda path: f"{path.parent.name}-{path.name}"
)


def export_over(released, folder):
    shutil.copy(released, folder)
    return Export(FORMATS["godot" if released.suffix == ".gd" else "unity"], preset(), folder)


@each_script
def test_an_untouched_one_is_brought_up_to_date_unasked(released, tmp_path):
    export = export_over(released, tmp_path)
    assert tmp_path / released.name in export.stale_files()
    assert export.losses() == {}
    export.write()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == export.files


@each_script
def test_an_edited_one_is_protected_and_no_new_script_is_put_beside_it(released, tmp_path):
    export, script = export_over(released, tmp_path), tmp_path / released.name
    script.write_bytes(edited := b"\n" + released.read_bytes())
    assert list(export.losses()) == [script]
    export.write(keep=[script])
    assert script.read_bytes() == edited
    assert set(tmp_path.iterdir()) == {script, export.data_file}
    assert export.stale_files() == []


def test_beside_an_edited_script_of_this_edition_the_others_are_still_written(tmp_path):
    export, script = Export(FORMATS["unity"], preset(), tmp_path), tmp_path / "FallTracker.cs"
    script.write_bytes(b"// mine\n" + export.files[script])
    export.write(keep=[script])
    assert set(tmp_path.iterdir()) == set(export.files)
