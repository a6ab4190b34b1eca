"""The slow work behind the open level. It runs on the worker's thread, and touches no Qt object."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import Survey
from falldamage_editor.state.level.phases import SurveyRequest
from falldamage_editor.state.level.survey_store import SurveyedFile

if TYPE_CHECKING:
    from falldamage.levels.drawing.scenery import Scenery

_READING_SHARE = 0.25  # of the progress
_sceneries: "WeakKeyDictionary[Survey, Scenery]" = WeakKeyDictionary()


def scenery_of(survey: Survey) -> "Scenery":
    """The faces of a 3D level that `read_and_survey` has surveyed."""
    return _sceneries[survey]


def read_and_survey(file: SurveyedFile, request: SurveyRequest, progress: Progress) -> Iterator[object]:
    """Yields the level, and then its survey."""
    done = 0 if file.level else _READING_SHARE
    yield (level := file.read(stage(progress, 0, done)))
    found = file.survey(request.inputs, stage(progress, done, 0.8 if level.is_3d else 1))
    if level.is_3d and found not in _sceneries:
        _prepare_pictures(found, stage(progress, 0.8, 1))
    yield found


def _prepare_pictures(survey: Survey, progress: Progress) -> None:
    """What is slow to make is made here, rather than while painting."""
    from falldamage.levels.drawing.scenery import Scenery  # SciPy loads only with a 3D level
    from falldamage.levels.surveying.space import MeshSurvey

    assert isinstance(survey, MeshSurvey)
    _sceneries[survey] = Scenery(survey, progress)
    survey.plan()
