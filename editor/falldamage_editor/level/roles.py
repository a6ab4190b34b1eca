"""What each layer, value, class, texture or node of the level is taken for."""

from PySide6.QtCore import QModelIndex

from falldamage.levels.level import Part
from falldamage.model.fields import FieldSpec
from falldamage.model.levels import Role
from falldamage_editor.bindings import Binding
from falldamage_editor.level.session import Session
from falldamage_editor.theme import colors
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.table import Column, Table

NAMES = {
    Role.WATER: "Water",
    Role.KILL: "Kill",
    Role.NO_FALL_DAMAGE: "No Fall Damage",
    Role.ONE_WAY: "One-way",
    Role.SOLID: "Solid",
    Role.IGNORE: "Ignore",
}
"""The rare ones first, since the table lists its rows in this order."""
_ROLE = 2


class RolesTable(Table):
    def __init__(self, session: Session) -> None:
        columns = [
            Column("Name", lambda row: self.parts[row].key),
            Column("Kind", self._kind, "texture × 8888", lambda _: colors().muted),
            Column("Role", self._role_text, "No Fall Damage (yours) ▾", self._role_color, self._editor),
        ]
        super().__init__("Roles", columns)
        self.session = session
        self.parts: list[Part] = []
        self._shown: object = None
        self.clicked.connect(self._clicked)

    def refresh(self) -> None:
        level = self.session.level
        if self._shown != (now := (level, self.session.settings, colors())):
            self._shown = now
            order = list(NAMES)
            self.parts = sorted(level.parts if level else (), key=lambda part: order.index(part.role))
            self.show_rows(len(self.parts))

    def _corrections(self) -> dict[str, Role]:
        return self.session.settings.roles if self.session.settings else {}

    def _role(self, part: Part) -> Role:
        return self._corrections().get(part.key, part.role)

    def _kind(self, row: int) -> str:
        return f"{self.parts[row].kind} × {self.parts[row].count}"

    def _role_text(self, row: int) -> str:
        part = self.parts[row]
        return f"{NAMES[self._role(part)]}{' (yours)' * (part.key in self._corrections())} ▾"

    def _role_color(self, row: int) -> str:
        return colors().muted if self._role(self.parts[row]) is Role.IGNORE else colors().text

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == _ROLE and self.selected_rows() == [index.row()] and self.state() == self.State.NoState:
            self.edit(index)

    def _editor(self, row: int) -> Choice:
        """It sets every selected row. Choosing the guess again forgets the correction."""
        parts = [self.parts[each] for each in (row, *self.selected_rows())]

        def write(role: Role) -> None:
            roles = {key: kept for key, kept in self._corrections().items() if all(key != part.key for part in parts)}
            self.session.edit("Change Role", roles=roles | {part.key: role for part in parts if part.role != role})

        return Choice(Binding(FieldSpec("Role", ""), lambda: self._role(parts[0]), write), list(NAMES.items()))
