"""A move's card: its rows, and a drawing of what it reaches."""

from functools import partial

from falldamage_editor.views.inspector.card import Card
from falldamage_editor.widgets.basics import boxed, button, label, row, tip


class MoveCard(Card):
    def build(self) -> None:
        from falldamage_editor.widgets.sketch import SketchView  # a window without moves starts sooner without it

        super().build()
        self.drawing = SketchView(f"What {self.title} reaches")
        self.drawing.setToolTip(tip("To scale, with this move and the jumps alone. Metrics adds up all the moves."))
        self.content.addWidget(self.drawing)
        give_back = button(f"Add {self.title}", partial(self.workspace.add_component, self.key))
        self._lacked = boxed(row(label("This variant goes without it.", "muted", wrap=True), give_back))
        self.content.addWidget(self._lacked)

    def inputs(self) -> tuple[object, ...]:
        seen = self.workspace.character
        return (*super().inputs(), seen.air_move, seen.character_motor)

    def redraw(self) -> None:
        """A move that only the base has keeps its card, as a removed component does in Unity."""
        from falldamage_editor.views.inspector.move_sketches import move_sketch

        has = getattr(self.workspace.character, self.key) is not None
        for part in (*self.forms, self.drawing):
            part.setVisible(has)
        self._lacked.setVisible(not has)
        if has:
            super().redraw()
            self.drawing.show_sketch(move_sketch(self.workspace.character, self.key))
