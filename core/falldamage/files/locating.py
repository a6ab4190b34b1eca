"""A preset's paths are relative in its file, and absolute while it is worked on. These convert them."""

from functools import partial
from pathlib import Path

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.library import is_sample_level, sample_level
from falldamage.files.presets import MAX_BYTES, absolute_path, preset_bytes, rebased, relative_path, with_paths
from falldamage.files.remarks import Remarks
from falldamage.files.text import exists, read_bytes, real_path, write_atomically
from falldamage.model.building import changed
from falldamage.model.patterns import fixed_part
from falldamage.model.preset import Preset

SAMPLES_FOLDER = "sample-levels"
"""Beside a preset. The editor's own samples lie in another place on each computer, so a preset uses a copy."""
_INSTALLED_SAMPLES = "/falldamage_data/resources/levels"
_SAMPLE_TILES = "blockout.png"


def folder_of(preset: Preset, file: Path) -> Path:
    """Where the paths in the preset from this file start: its real folder, whatever link it was opened through.

    If more of its levels are found from the link's folder, the paths start there instead.
    """
    real, as_given = real_path(file).parent, file.absolute().parent

    def levels_found(folder: Path) -> int:
        paths = (absolute_path(fixed_part(level.path), folder) for level in preset.levels)
        return sum(exists(as_on_disk(Path(path))) for path in paths)

    return real if real == as_given else max(real, as_given, key=levels_found)


def located(preset: Preset, file: Path) -> Preset:
    """The preset from this file, with absolute paths."""
    folder = folder_of(preset, file)
    return rebased(with_own_samples(preset, folder), folder, None)


def with_own_samples(preset: Preset, folder: Path) -> Preset:
    """A sample level in another computer's install is the same as ours. Other paths stay as they are."""

    def ours(path: str) -> str:
        around, _, name = path.rpartition("/")
        is_theirs = around.endswith(_INSTALLED_SAMPLES) and not exists(absolute_path(path, folder))
        return sample_level(name).as_posix() if is_theirs else path

    return with_paths(preset, ours)


def is_sample_or_copy(path: str) -> bool:
    return is_sample_level(path) or Path(path).parent.name == SAMPLES_FOLDER


def bytes_for(preset: Preset, file: Path, remarks: Remarks) -> bytes:
    """The bytes to save in this file, from a preset with absolute paths. Call `copy_samples` as well."""
    folder = real_path(file).parent
    exports = tuple(each for each in preset.exports if real_path(each.path) != real_path(file))  # a copy of itself
    portable = with_paths(changed(preset, exports=exports), partial(_copy_of_sample, folder))
    if isinstance(remarks.schema, str) and remarks.folder not in (None, folder):
        schema = absolute_path(remarks.schema, remarks.folder)
        if exists(schema) and not Path(remarks.schema).is_absolute():
            remarks = remarks._replace(schema=relative_path(schema, folder))
    return preset_bytes(rebased(portable, None, folder), file, remarks)


def _copy_of_sample(folder: Path, path: str) -> str:
    return (folder / SAMPLES_FOLDER / Path(path).name).as_posix() if is_sample_level(path) else path


def copy_samples(preset: Preset, file: Path) -> list[Path]:
    """Put the preset's sample levels beside its file, and return the new copies. An earlier copy stays as it is."""
    names = {Path(level.path).name for level in preset.levels if is_sample_level(level.path)}
    if any(name.endswith(".tmx") for name in names):
        names.add(_SAMPLE_TILES)
    folder = real_path(file).parent / SAMPLES_FOLDER
    copies = [folder / name for name in sorted(names) if not exists(folder / name)]
    for copy in copies:
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} could not be made: {error.strerror}.") from None
        write_atomically(copy, read_bytes(sample_level(copy.name), MAX_BYTES))
    return copies
