"""The preset's own other curves: one for each variant, and one for each landing modifier."""

from typing import Literal, NamedTuple

from falldamage.model.modifiers import Applies
from falldamage.rule.falling import HeightRule
from falldamage_editor.state.workspace import Workspace

_SHOWN_AT_FIRST = 8
"""Of each kind. More lines than there are colours could not be told apart."""


class RelatedCurve(NamedTuple):
    """`row` is its place in its list. Among the variants the base comes first, and has no name."""

    kind: Literal["variant", "modifier"]
    name: str | None
    row: int

    def is_shown(self, workspace: Workspace) -> bool:
        return workspace.curve_choices.get((self.kind, self.name), self.row < _SHOWN_AT_FIRST)

    def show(self, workspace: Workspace, shown: bool) -> None:
        workspace.curve_choices[self.kind, self.name] = shown
        workspace.announce()

    def rule(self, workspace: Workspace) -> HeightRule:
        if self.kind == "variant":
            return workspace.preset_judge(self.name).height_rule
        return workspace.preset_judge(workspace.variant).height_rule.with_modifiers([str(self.name)])


def related_curves(workspace: Workspace) -> list[RelatedCurve]:
    """The chosen variant is the main curve, and a modifier that is always on for it is already in that."""
    variants = enumerate([None, *workspace.preset.variant_names])
    modifiers = enumerate(workspace.preset_judge(workspace.variant).preset.modifiers)
    return [
        *(RelatedCurve("variant", name, row) for row, name in variants if name != workspace.variant),
        *(RelatedCurve("modifier", each.name, row) for row, each in modifiers if each.applies is not Applies.ALWAYS),
    ]
