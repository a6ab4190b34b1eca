"""Every export format. The command and the editor's dialog both read this one list."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

from falldamage.errors import InputError, quote
from falldamage.export.config import plain_config, scripts_config
from falldamage.export.notes import config_notes, curve_table_notes, godot_notes, script_notes
from falldamage.export.stamps import stamped
from falldamage.files.presets import preset_bytes
from falldamage.model.preset import Preset


@dataclass(frozen=True)
class Format:
    id: str
    label: str
    description: str
    suggestion: str
    """The name offered for the file or folder. `{}` stands for the document's."""
    content: Callable[[Preset], bytes]
    """The one file; or, in a folder of scripts, the config."""
    notes: Callable[[Preset], list[str]] = lambda _: []
    """What the format cannot carry of this preset. Both take one whose level paths are absolute."""
    config_name: str = ""
    """Set for a folder: the name of its config, beside the scripts from resources/engines."""

    @property
    def is_folder(self) -> bool:
        return bool(self.config_name)

    @property
    def is_sheet(self) -> bool:
        return self.id in _SHEETS

    @property
    def has_drops(self) -> bool:
        """It holds the named drops, so their pins must be measured first."""
        return self.is_sheet or self.id == "preset"

    @property
    def is_for_a_game(self) -> bool:
        return self.is_folder or self.id in ("unreal", "config")


# The writers that need NumPy are imported on use, so that the other formats do not wait for it.
def _curve_table(preset: Preset) -> bytes:
    from falldamage.export.unreal import curve_table

    return curve_table(preset).encode()


def _sheet(suffix: str, preset: Preset, health: float | None = None, unmeasured: Collection[int] = ()) -> bytes:
    from falldamage.export.sheets import csv_sheet, markdown_sheet

    # It has no byte order mark, which a plain reader takes into the first cell.
    return stamped((csv_sheet if suffix == ".csv" else markdown_sheet)(preset, health, unmeasured), suffix)


_SHEETS = {"csv": partial(_sheet, ".csv"), "markdown": partial(_sheet, ".md")}
_ALL = (
    Format(
        "unity",
        "Unity",
        "A component for your character",
        "FallDamage",
        scripts_config,
        script_notes,
        config_name="FallDamage.json",
    ),
    Format(
        "godot",
        "Godot",
        "A node for your 2D or 3D character",
        "addons/fall_damage",
        scripts_config,
        godot_notes,
        config_name="fall_damage.json",
    ),
    Format(
        "unreal",
        "Unreal",
        "A Curve Table of damage by height",
        "{}.curve-table.csv",
        _curve_table,
        curve_table_notes,
    ),
    Format("config", "Config (JSON)", "The rule alone, for any engine", "{}.config.json", plain_config, config_notes),
    Format("preset", "Preset (JSON)", "A copy of this whole document", "{}-copy.json", preset_bytes),
    Format("csv", "Spreadsheet (CSV)", "Metrics, named drops and heights", "{}.metrics.csv", _SHEETS["csv"]),
    Format("markdown", "Wiki page (Markdown)", "The same, for a design document", "{}.metrics.md", _SHEETS["markdown"]),
)
PICTURES = ("png", "svg")
"""The formats that only the editor can draw."""
FORMATS = {format_.id: format_ for format_ in _ALL}


def sheet_format(format_id: str, unmeasured: Collection[int], health: float | None = None) -> Format:
    """A sheet that marks the drops in these rows as not measured. `health` is for the highest survivable ledge."""
    return replace(FORMATS[format_id], content=partial(_SHEETS[format_id], health=health, unmeasured=unmeasured))


def find_format(name: str) -> Format:
    wanted = "config" if name.lower() == "json" else name.lower()
    if wanted not in FORMATS:
        raise InputError(f"{quote(name)} is not an export format. Choose one of: {', '.join(FORMATS)}.")
    return FORMATS[wanted]
