"""What a preset remembers about the files that it is exported to."""

from falldamage.model.drops import variant_field
from falldamage.model.fields import REQUIRED, Model, field, switch


class RememberedExport(Model):
    """A file or folder that should follow this preset, on every teammate's computer."""

    format: str = field(REQUIRED, "Format", "The kind of export, such as godot or unity.", 200)
    path: str = field(REQUIRED, "File or Folder", "Relative to the preset file, with / between folders.", 4096)
    variant: str | None = variant_field()
    on_save: bool = switch(False, "Export on Every Save", "Write it again whenever the preset is saved.")
