"""What the designer is asked before an export writes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from falldamage.files.text import real_path
from falldamage.model.exports import RememberedExport
from falldamage_editor.widgets import dialogs

if TYPE_CHECKING:
    from falldamage.export.formats import Format
    from falldamage.export.writing import Export

STOP_ON_SAVE = "Stop Exporting on Save"


def typed_path(text: str, folder: Path) -> Path:
    """A relative path starts at the folder. The quotes are from Windows' Copy as Path."""
    text = text.strip().strip('"')
    try:
        return folder / Path(text).expanduser()
    except RuntimeError:  # a name that only looks like someone's home
        return folder / text


def may_write_here(
    parent: QWidget, requests: Sequence[RememberedExport], formats: Mapping[str, "Format"], on_save: bool
) -> bool:
    """A preset may come from anyone, so it writes nowhere until someone at this computer has seen where."""
    places = "\n".join(f"{formats[request.format].label}: {real_path(request.path)}" for request in requests)
    where = "this place" if len(requests) == 1 else "these places"
    question = f"Saved. Also export to {where}?" if on_save else f"Export to {where}?"
    when = " on every save" if on_save else ""
    reason = f"The preset asks for it{when}, and has not written there from this computer."
    return dialogs.ask(parent, question, f"{places}\n\n{reason}", ["Export", "Not Now"]) == "Export"


def ask_about(parent: QWidget, export: "Export", losses: dict[Path, str], scripts: list[Path], on_save: bool) -> str:
    """Asks nothing when nothing is in the way. `scripts` are the losses that could be kept while the export goes on."""
    ignored = export.old_scripts_warning(keep=scripts)
    paragraphs = ["\n".join(losses.values())]
    if scripts:
        paragraphs.append("Keep Mine leaves your changes alone, and still exports the new numbers.")
        if export.kept_with(scripts) != set(scripts):
            paragraphs[-1] += " The other scripts then stay as they are too, since old and new do not mix."
        answers = ["Keep Mine", "Replace"]
    else:
        answers = [STOP_ON_SAVE] * on_save + ["Replace" if losses else "Export Anyway"]
    if losses:
        question = "Replace this file?" if len(losses) == 1 else "Replace these files?"
    elif ignored:
        question = "Export beside old scripts?"
        ignored += " Export as Unity or Godot to that folder, which brings the new scripts."
    else:
        return "Replace"
    return dialogs.ask(parent, question, "\n\n".join(filter(None, [*paragraphs, ignored])), [*answers, "Cancel"])
