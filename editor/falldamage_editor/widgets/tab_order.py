"""The order in which Tab visits the controls."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def put_first(parts: Sequence[QWidget]) -> None:
    """Let Tab visit the controls of these parts, part by part, before any other in their window.

    Qt can only move a control after another. So they go after the first control, which then goes after them.
    """
    window = parts[0].window()
    controls, each = [], window.nextInFocusChain()
    while each is not None and each is not window:
        if each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and each.focusProxy() is None:
            controls.append(each)
        each = each.nextInFocusChain()
    controls = [control for control in controls if control.window() is window]
    inside = [control for part in parts for control in controls if control is part or part.isAncestorOf(control)]
    if inside:
        for first, second in pairwise(inside if inside[0] is controls[0] else [controls[0], *inside, controls[0]]):
            QWidget.setTabOrder(first, second)
