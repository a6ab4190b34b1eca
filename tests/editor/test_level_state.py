"""The open level's state machine and the selection, and the order in which they are updated."""

import pytest
from PySide6.QtCore import SIGNAL

from editor.level_support import opened, panel, wait_for, yard
from falldamage import new_preset
from falldamage.model.building import changed
from falldamage.model.levels import LeavesBy, LevelSettings
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.phases import (
    NeedsCorrecting,
    NoLevel,
    OpeningAnother,
    Reading,
    Ready,
    Stopped,
    Surveying,
    Unreadable,
)
from falldamage_editor.state.level.targets import LedgeTarget
from falldamage_editor.state.workspace import Workspace
from levels.maps import save, tile_layer, tiled

STEP_HEIGHT = ("character_motor", "step_height")


@pytest.fixture
def state(app):
    workspace = Workspace()
    state = LevelState(workspace)
    yield state
    state.shut_down()


@pytest.fixture
def level(state):
    return state.open_level


@pytest.fixture
def document(state):
    return state.workspace.document


@pytest.fixture
def ready(level, tmp_path):
    level.open(yard(tmp_path))
    assert final_phase(level) is Ready
    return level


def final_phase(level):
    wait_for(lambda: not level.worker.busy)
    return type(level.phase)


def test_a_new_level_joins_the_document_at_once_and_is_then_read_and_surveyed(level, document, tmp_path):
    seen = []
    level.changed.connect(lambda: seen.append((type(level.phase), len(document.preset.levels))))
    assert type(level.phase) is NoLevel
    level.open(yard(tmp_path))
    final_phase(level)
    assert list(dict.fromkeys(seen)) == [(OpeningAnother, 1), (Surveying, 1), (Ready, 1)]
    assert (len(document.preset.levels), document.history.count(), len(level.survey.ledges)) == (1, 1, 4)


def test_a_documents_level_is_read_without_an_edit(level, document, tmp_path):
    document.replace(changed(new_preset(), levels=[LevelSettings(path=yard(tmp_path).as_posix())]))
    assert type(level.phase) is Reading
    assert (final_phase(level), document.edited) == (Ready, False)


def test_undo_closes_the_level_and_redo_reads_it_again(ready, document):
    document.undo()
    assert (type(ready.phase), ready.survey) == (NoLevel, None)
    document.redo()
    assert final_phase(ready) is Ready


def test_a_damage_edit_only_prices_again_but_a_new_body_surveys(state, ready, document):
    phase = ready.phase
    document.set(("fall_damage", "safe_height"), 2, "")
    assert ready.phase is phase
    assert max(state.pricing.priced.prices.damage[ready.survey.ledges.fall_height == 6]) == pytest.approx(100 * 4 / 18)
    document.set(STEP_HEIGHT, 3, "")
    assert (type(ready.phase), ready.surveyed) == (Surveying, phase.surveyed)
    assert (final_phase(ready), ready.level, len(ready.survey.ledges)) == (Ready, phase.level, 2)


def test_a_broken_save_keeps_the_last_survey_until_the_error_is_dismissed(ready, tmp_path):
    survey = ready.survey
    save(tmp_path / "yard.tmj", "{")
    ready.file_changed(ready.path)
    assert (final_phase(ready), ready.survey) == (Unreadable, survey)
    ready.dismiss_error()
    assert (type(ready.phase), ready.error) == (Ready, "")


def test_a_level_with_nothing_solid_stays_open_to_be_corrected(level, document, tmp_path):
    level.open(save(tmp_path / "a.tmj", tiled(tile_layer(".#. ###", "Layer 1"))))
    assert final_phase(level) is NeedsCorrecting
    level.edit("Change Role", roles={"Layer 1": "solid"})
    assert (final_phase(level), len(document.preset.levels)) == (Ready, 1)


def test_work_that_a_bad_file_interrupted_is_taken_up_again(ready, document, tmp_path):
    document.set(STEP_HEIGHT, 3, "")
    ready.open(save(tmp_path / "bad.tmx", "<map"))
    assert (final_phase(ready), len(ready.survey.ledges)) == (Ready, 2)
    assert ready.failed_open.path.endswith("bad.tmx")


def test_a_file_that_is_saved_while_it_is_being_opened_is_read_again(state, level, tmp_path):
    level.open(path := yard(tmp_path))
    state.file_changed(yard(tmp_path, picture=".#. ###").as_posix())
    assert (final_phase(level), level.path, level.is_outdated) == (Ready, path.as_posix(), False)
    assert level.survey.ledges.fall_height.tolist().count(1) == 2


def test_an_edit_made_while_a_file_is_read_counts_in_its_survey(level, document, tmp_path):
    level.open(yard(tmp_path))
    document.set(STEP_HEIGHT, 3, "")
    assert (final_phase(level), len(level.survey.ledges), len(document.preset.levels)) == (Ready, 2, 1)


def test_cancelled_work_stays_stopped_until_something_that_it_depends_on_changes(ready, document):
    ready.edit("", move=LeavesBy.JUMP)
    ready.cancel()
    document.set(("fall_damage", "safe_height"), 2, "")
    assert (type(ready.phase), ready.worker.busy) == (Stopped, False)
    document.set(STEP_HEIGHT, 3, "")
    assert final_phase(ready) is Ready


def test_cancelling_another_file_goes_back_to_the_open_level(ready, tmp_path):
    phase = ready.phase
    ready.open(yard(tmp_path, "other.tmj"))
    ready.cancel()
    assert (ready.phase, len(ready.level_list.saved)) == (phase, 1)


def test_the_selection_and_its_drop_follow_the_ledge_into_a_new_survey(state, ready, document):
    document.set(("character_motor", "run_speed"), 2, "")
    state.selection.step_ledge(1)
    assert state.workspace.drop.height == 6
    ready.edit("", move=LeavesBy.JUMP)
    final_phase(ready)
    assert state.workspace.drop.height == pytest.approx(6 + document.preset.air_move.jump_height)
    state.pins.pin_selected()
    (drop,) = document.preset.drops
    assert drop.height + drop.jump * document.preset.air_move.jump_height == pytest.approx(7.2)


@pytest.mark.parametrize("listens_first", [True, False])
def test_a_listener_finds_every_part_up_to_date_whenever_it_was_connected(app, tmp_path, listens_first):
    workspace, states, heights = Workspace(), [], set()

    def look():
        if states and (survey := states[0].open_level.survey):
            state = states[0]
            assert state.assessing.question.preset == workspace.preset
            assert state.pricing.priced.survey is survey
            if (ledge := state.selection.ledge) is not None:
                heights.add(float(survey.ledges.fall_height[ledge]))

    if listens_first:
        workspace.changed.connect(look)
    states.append(state := LevelState(workspace))
    if not listens_first:
        workspace.changed.connect(look)
    state.changed.connect(look)
    # The 3 m ledge is numbered anew when the 1 m ledge on its left becomes a step.
    state.open_level.open(yard(tmp_path, picture=".....P. ....### ....### ..#.### #######"))
    final_phase(state.open_level)
    state.pricing.set_show_unreached(True)
    before = state.open_level.survey.ledges.fall_height.tolist().index(3)
    state.selection.select(LedgeTarget(before))
    workspace.document.set(("fall_damage", "safe_height"), 2, "")
    workspace.document.set(STEP_HEIGHT, 1.1, "")
    final_phase(state.open_level)
    state.shut_down()
    assert state.selection.ledge not in (None, before)
    assert heights == {3}


def test_only_the_level_state_listens_to_its_parts(window, tmp_path):
    """With a second listener, it would matter which was connected first."""
    state = opened(window, yard(tmp_path)).state
    for name in ("Ledges", "Roles", "Setup"):
        panel(window, name)
    parts = (state.open_level, state.assessing, state.changes, state.pricing, state.placing, state.selection)
    assert [part.receivers(SIGNAL("changed()")) for part in parts] == [1] * len(parts)
    # The other one is the curve's history of marks, which reads nothing of the level state.
    assert window.workspace.receivers(SIGNAL("before_redraw()")) == 2


def test_a_drop_that_the_designer_set_up_is_left_alone(state, ready):
    state.selection.step_ledge(1)
    state.workspace.set_drop(height=9)
    ready.edit("", move=LeavesBy.JUMP)
    final_phase(ready)
    assert state.workspace.drop.height == 9


def test_the_selection_ends_when_its_ledge_is_hidden_or_another_level_opens(state, ready, document, tmp_path):
    document.set(("character_motor", "run_speed"), 1, "")
    final_phase(ready)
    state.pricing.set_show_unreached(True)
    state.selection.step_ledge(-1)
    state.pricing.set_show_unreached(False)
    assert state.selection.ledge is None
    state.selection.step_ledge(1)
    assert state.selection.ledge is not None
    ready.open(yard(tmp_path, "other.tmj"))
    assert (final_phase(ready), state.selection.ledge) == (Ready, None)
