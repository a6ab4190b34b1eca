"""What the open level's ledges cost under the present rule."""

from PySide6.QtCore import QObject, Signal

from falldamage.levels.pricing import price
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.assessing import Assessing
from falldamage_editor.state.level.changes import WhatChanged
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.priced import PricedLevel


class LedgePricing(QObject):
    changed = Signal()
    """For the switch, which nothing else announces."""

    def __init__(self, open_level: OpenLevel, assessing: Assessing, changes: WhatChanged) -> None:
        super().__init__(open_level)
        self.assessing, self.changes, self.open_level = assessing, changes, open_level
        self._chosen: tuple[object, bool] | None = None
        self._cache = Cache()

    @property
    def show_unreached(self) -> bool:
        """What the designer chose for this level. Until then, they are shown only where reach is in doubt."""
        if self._chosen and self._chosen[0] == self.open_level.place:
            return self._chosen[1]
        return self.assessing.assessment is not None and self.assessing.assessment.doubtful

    def set_show_unreached(self, show: bool) -> None:
        self._chosen = (self.open_level.place, show)
        self.changed.emit()

    @property
    def priced(self) -> PricedLevel | None:
        """Worked out when first asked for, so that an edit costs nothing while no view shows the level."""
        key = (self.assessing.question, id(self.changes.outcomes), self.show_unreached)
        return self._cache.get("priced", key, self._price)

    def _price(self) -> PricedLevel | None:
        if (question := self.assessing.question) is None or (surveyed := self.open_level.surveyed) is None:
            return None
        survey, judge = question.survey, question.judge
        listed, height = survey.ledges.reachable | self.show_unreached, question.character.character_motor.height
        prices, before = price(survey, judge), self.changes.outcomes
        return PricedLevel(
            survey,
            prices,
            question.units,
            judge,
            before,
            surveyed=surveyed,
            listed=listed,
            body_height=height,
        )
