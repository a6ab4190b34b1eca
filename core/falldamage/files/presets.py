"""Loading and saving presets."""

import contextlib
import os
from collections.abc import Callable, Set
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic.alias_generators import to_camel

from falldamage.errors import FieldError, InputError, Place, quote
from falldamage.files.config import read_config
from falldamage.files.json_text import LineError, Members, dump_json, line_of, parse_json, squash
from falldamage.files.migrations import read_preset
from falldamage.files.reading import field_names, nearest_key, read_model
from falldamage.files.remarks import Remarks, read_remarks, with_comments
from falldamage.files.text import decode, read_bytes, real_path, write_atomically
from falldamage.model.building import changed
from falldamage.model.components import FallDamage
from falldamage.model.fields import Model
from falldamage.model.preset import Preset

MAX_BYTES = 5 * 2**20
T = TypeVar("T")
_LEADING_KEYS = ("formatVersion", "kind", "id", "name")


class Loaded(NamedTuple):
    """`imported` marks an engine's flat config, which Save must never overwrite with a preset."""

    preset: Preset
    imported: bool


def load_preset(path: str | os.PathLike[str]) -> Preset:
    """Read a preset, or an engine's flat config. Raises an InputError that names the file, place and cause."""
    return parse_preset(read_bytes(Path(path), MAX_BYTES), str(Path(path))).preset


def parse_preset(data: bytes, source: str) -> Loaded:
    return parse_object(data, source, _read_document)


def parse_object(data: bytes, source: str, read: Callable[[Members], T]) -> T:
    """Hand the top-level object to `read`, and give any refusal its source, line and place."""
    text = ""
    try:
        text = decode(data)
        members = parse_json(text)
        if not isinstance(members, Members):
            raise InputError(f"The top level must be an object in {{ }}, not {quote(members)}.")
        members.pop("$schema", None)
        return read(members)
    except FieldError as error:
        line = line_of(text, error.place)
        where = [source, f"line {line}" if line else "", _dotted(error.place)]
        raise InputError(f"{', '.join(filter(None, where))}: {error.cause}") from None
    except LineError as error:
        raise InputError(f"{source}, line {error.line}: {error}") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _dotted(place: Place) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{quote(to_camel(part.rstrip('_')))[1:-1]}" for part in place)
    return "".join(parts).lstrip(".")


def _is_config(keys: Set[str]) -> bool:
    """Whether these are the keys of an engine's config. Misspelt ones count, so that the error gives their spelling."""
    own, others = field_names(FallDamage), field_names(Preset)
    if "configversion" in keys:
        return True
    if keys & others.keys():
        return False
    return any(key in own for key in keys) or any(nearest_key(key, own | others) in own for key in islice(keys, 10))


def _read_document(members: Members) -> Loaded:
    if _is_config({squash(key) for key in members}):
        return Loaded(read_config(members), imported=True)
    return Loaded(read_preset(members), imported=False)


def dump_model(model: Model) -> str:
    """Every key, in a fixed order."""
    return dump_json(_names_first(model.model_dump(mode="json")))


def _names_first(data: Any) -> Any:
    if isinstance(data, list):
        return [_names_first(item) for item in data]
    if isinstance(data, dict):
        return {key: _names_first(data[key]) for key in (*(key for key in _LEADING_KEYS if key in data), *data)}
    return data


def save_preset(preset: Preset, path: str | os.PathLike[str]) -> None:
    """Write every key, and keep the comments and `$schema` of the file that is there.

    The file is afterwards either the old one or the new one, whatever goes wrong.
    """
    write_atomically(Path(path), preset_bytes(preset, path, remarks_of(Path(path))))


def remarks_of(file: Path) -> Remarks:
    """There are none where there is no file to read."""
    try:
        return read_remarks(read_bytes(file, MAX_BYTES), real_path(file).parent)
    except InputError:
        return Remarks()


def preset_bytes(preset: Preset, path: str | os.PathLike[str] = "The preset", remarks: Remarks | None = None) -> bytes:
    remarks = remarks or Remarks()
    schema = {} if remarks.schema is None else {"$schema": str(remarks.schema)}
    text = with_comments(dump_json(schema | _names_first(preset.model_dump(mode="json"))), remarks)
    data = text.encode(errors="backslashreplace")
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} could not be saved: it would pass the limit of 5 MB, and not open again.")
    return data


def rebased(preset: Preset, old_folder: Path | None, new_folder: Path | None) -> Preset:
    """The preset with its paths as seen from another folder. With no folder, paths are absolute."""

    def moved(path: str) -> str:
        target = absolute_path(path, old_folder)
        return relative_path(target, new_folder) if new_folder else target

    return preset if old_folder == new_folder else with_paths(preset, moved)


def absolute_path(path: str, folder: Path | None) -> str:
    """Links stay as they are: a project's folder of levels may be one, which leads elsewhere on each computer."""
    return Path(os.path.abspath((folder or Path()) / path.replace("\\", "/"))).as_posix()  # noqa: PTH100


def relative_path(target: str, folder: Path) -> str:
    """The relative path with the fewest `..`, which stays in the project. A link is followed only if that helps."""
    path, start, ways = Path(target), real_path(folder), []
    for followed in reversed(path.parents):
        with contextlib.suppress(ValueError):  # another drive on Windows
            ways.append(Path(os.path.relpath(real_path(followed) / path.relative_to(followed), start)))
    return min(ways, key=lambda way: way.parts.count(".."), default=path).as_posix()


def with_paths(preset: Preset, change: Callable[[str], str]) -> Preset:
    """The preset with the path of each level, pin and export changed."""
    if not (preset.levels or preset.exports or any(drop.ledge for drop in preset.drops)):
        return preset
    moved = cache(change)
    drops = (
        changed(drop, ledge=changed(drop.ledge, level=moved(drop.ledge.level))) if drop.ledge else drop
        for drop in preset.drops
    )
    return changed(
        preset,
        levels=tuple(changed(level, path=moved(level.path)) for level in preset.levels),
        exports=tuple(changed(export, path=moved(export.path)) for export in preset.exports),
        drops=tuple(drops),
    )


def parse_component(model: type[Model], text: str, source: str) -> Model:
    """One component's values, as Copy writes them."""
    return parse_object(text.encode(errors="replace"), source, lambda members: read_model(model, members))
