"""Surprises, and the last landing of a running game, as things to draw."""

import numpy as np

from falldamage.model.units import points
from falldamage.playtests.pricing import recorded_damage
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.play.shapes import surprise_target
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.views.level.canvas.content import Annotations, Stroke, Tag
from falldamage_editor.views.level.palette import surprise_color
from falldamage_editor.widgets.colors import colors

_MOST_SURPRISES = 8
_MOST_POINTS = 40  # of a trail, since a side view draws its strokes anew whenever the camera moves


def add_play_notes(drawn: Annotations, state: LevelState, priced: PricedLevel) -> None:
    _add_surprises(drawn, state)
    _add_newest(drawn, state, priced)


def _add_surprises(drawn: Annotations, state: LevelState) -> None:
    """The commonest, and the selected one."""
    chosen, color = state.selection.surprise, surprise_color()
    others = [each for each in state.play.surprises[:_MOST_SURPRISES] if each is not chosen]
    for surprise in [*others * state.play.shows_places, *filter(None, [chosen])]:
        trail, is_chosen = surprise.trail.points, surprise is chosen
        trail = trail[np.unique(np.linspace(0, len(trail) - 1, _MOST_POINTS).round().astype(np.intp))]
        drawn.strokes.append(Stroke(trail, color, 4 if is_chosen else 2.5))
        tag = Tag(trail[trail[:, -1].argmax()], "Surprise", color, surprise_target(surprise), is_chosen)
        drawn.tags.insert(0 if is_chosen else len(drawn.tags), tag)


def _add_newest(drawn: Annotations, state: LevelState, priced: PricedLevel) -> None:
    """It is read from the recording itself, so it does not wait for the places. It tells what the game took."""
    if (newest := state.play.newest) is None:
        return
    (play, fall), frame = newest, priced.survey.frame
    trail, falls = play.trail(fall)[1], play.falls
    if trail.shape[1] != priced.survey.level.axes:
        return
    full = state.workspace.preset_judge(play.stints[falls.stint[fall]].setup.variant).full_health
    damage = recorded_damage(play, fall, state.workspace.preset_judge)
    cost = "killed" if damage >= full else f"{points(damage, full)} damage" if damage else "free"
    text = f"Last landing: {priced.units.length(float(falls.fall_height[fall]))} · {cost}"
    if len(trail) > 1:
        drawn.strokes.append(Stroke(frame.to_metres(trail), colors().text, 2.5))
    drawn.tags.insert(0, Tag(frame.to_metres(trail[-1:]), text, colors().text, chosen=True, dotted=True))
