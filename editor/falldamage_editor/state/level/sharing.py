"""Whether a role, a surface or a bounce is set for the open level alone, for its file's rooms, or for all levels."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from falldamage import Preset
from falldamage.editing.level_settings import SettingKey
from falldamage.editing.level_sharing import SharingScope
from falldamage_editor.state.level.open_level import OpenLevel

_SHARED = "Set for all levels, and for those that are added later."


class Sharing(QObject):
    changed = Signal()

    def __init__(self, open_level: OpenLevel) -> None:
        super().__init__(open_level)
        self.open_level, self.workspace = open_level, open_level.workspace
        self._chosen = SharingScope.FILE

    @property
    def choices(self) -> list[tuple[SharingScope, str]]:
        """Only one while there is only one level."""
        files = self.open_level.level_list.files
        is_room = self.open_level.place[1] is not None
        near = (
            [(SharingScope.LEVEL, "This room"), (SharingScope.FILE, "All rooms")]
            if is_room
            else [(SharingScope.FILE, "This level")]
        )
        return [*near, *[(SharingScope.ALL, "All levels")] * (len(files.paths) > 1)]

    @property
    def scope(self) -> SharingScope:
        return self._chosen if self._chosen in dict(self.choices) else SharingScope.FILE

    def choose(self, scope: SharingScope) -> None:
        self._chosen = scope
        self.changed.emit()

    def edit(self, preset: Preset, label: str, also: Iterable[SettingKey] = (), **values: object) -> None:
        """As `OpenLevel.edit_within`, for the chosen scope."""
        scope = self.scope
        self.open_level.edit_within(
            preset, label + " for All Levels" * (scope is SharingScope.ALL), scope, also, **values
        )
        if scope is SharingScope.ALL and self.workspace.preset != preset:
            self.workspace.message.emit(_SHARED)

    @property
    def own_measures(self) -> list[SettingKey]:
        """The scale and the up axis, where the designer has set them and there are other levels to give them to."""
        names = ("units_per_metre", "up") if SharingScope.ALL in dict(self.choices) else ()
        return [(name, None) for name in names if getattr(self.open_level.settings, name, None) is not None]

    def share_measures(self) -> None:
        """Raises an InputError."""
        self.open_level.edit_within(self.workspace.preset, "Share with All Levels", SharingScope.ALL, self.own_measures)
        self.workspace.message.emit(_SHARED)
