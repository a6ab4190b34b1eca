"""The play-tests of the open level, which follow the recordings and the survey from a worker."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from falldamage import FallDamageError
from falldamage.levels.pricing import Prices, price
from falldamage.levels.progress import Progress
from falldamage.levels.survey import SurveyInputs
from falldamage.model.names import listed
from falldamage.model.playing import as_played_by
from falldamage.model.varying import known_variant
from falldamage.simulation.judge import Costs, PresetJudge
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.assessing import Assessing, Question
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.priced import level_identity
from falldamage_editor.state.level.pricing import LedgePricing
from falldamage_editor.state.level.surveyed import Surveyed
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.playtests.in_level.comparison import PlayComparison
    from falldamage.playtests.in_level.surprise import Surprise
    from falldamage.playtests.play import Play
    from falldamage_editor.state.level.play.priced import PlaceRanking, PricedPlay
    from falldamage_editor.state.level.play.shapes import PlayShapes

_LEAST_GAP, _LONGEST_GAP = 100, 300  # milliseconds between two pricings in a hurry


class _Request(NamedTuple):
    surveyed: Surveyed
    play: Play
    others: frozenset[str | None]
    """The recorded classes that this survey is not of."""


class OpenPlay(QObject):
    """What was last worked out stays on show until the next is ready, so that a running game makes nothing flicker."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, open_level: OpenLevel, assessing: Assessing, pricing: LedgePricing
    ) -> None:
        super().__init__(open_level)
        self.workspace, self.open_level, self.assessing, self.pricing = workspace, open_level, assessing, pricing
        self.shapes: PlayShapes | None = None
        self.error = ""
        self.shows_places, self.shows_trails = True, False
        self._asked: _Request | None = None
        self._order = np.empty(0, dtype=np.intp)
        self._priced_by: Question | None = None
        self._since_priced = QElapsedTimer()
        self._overdue = QTimer(self, singleShot=True, interval=_LONGEST_GAP)
        self._overdue.timeout.connect(self._take_rule)
        self._overdue.timeout.connect(self.changed)
        self._cache = Cache()
        self.worker = Worker(self, subject="play-test")
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)

    @property
    def recorded(self) -> Play | None:
        """Of the open level's file. It may be newer than `shapes`."""
        return shown.in_levels.get(self.open_level.path) if (shown := self.workspace.play) else None

    @property
    def is_hurried(self) -> bool:
        """In a drag, with too many falls to price them all for each frame."""
        return self.workspace.in_gesture and self.workspace.play is not None and self.workspace.play.is_long

    @property
    def newest(self) -> tuple[Play, int] | None:
        """The last landing of a running game, if it is in this level."""
        newest = self.workspace.play.newest if self.workspace.play and self.shows_places else None
        return newest if newest and newest[0] is self.recorded else None

    @property
    def fits_survey(self) -> bool:
        """Whether `shapes` numbers ledges and floors as the present survey does."""
        return self.shapes is not None and self.shapes.laid.survey is self.open_level.survey

    def set_shown(self, places: bool, trails: bool) -> None:
        self.shows_places, self.shows_trails = places, trails
        self.changed.emit()

    def follow(self) -> None:
        self._follow_rule()
        self._follow_recordings()

    def _follow_rule(self) -> None:
        """While `is_hurried`, the play is priced only now and then, in frames that no assessment is slowing."""
        assessing = self.assessing
        is_quiet = not (self._cache.is_new("answer", assessing.answered) or assessing.worker.busy)
        if not self.is_hurried or (is_quiet and self._since_priced.hasExpired(_LEAST_GAP)):
            self._take_rule()
        elif self._priced_by is not assessing.question and not self._overdue.isActive():
            self._overdue.start()

    def _take_rule(self) -> None:
        self._priced_by = self.assessing.question
        self._since_priced.start()
        self._overdue.stop()

    def _follow_recordings(self) -> None:
        play, surveyed, asked = self.recorded, self.open_level.surveyed, self._asked
        if asked and (play is None or level_identity(self.open_level.survey) != level_identity(asked.surveyed.survey)):
            self.worker.cancel()
            self._cache.clear()
            self.shapes, self._asked, self.error = None, None, ""
        if play is None or surveyed is None or not self.open_level.settled:
            return
        # Where only the play has grown, the work in hand is left to finish. A busy game would never let it.
        is_same_survey = self._asked is not None and self._asked.surveyed is surveyed
        if is_same_survey and (self.worker.busy or self.workspace.in_gesture):
            return
        if (request := _Request(surveyed, play, self._other_classes(play))) != self._asked:
            self._asked, self.error = request, ""
            self.worker.start(lambda progress: _lay_out(request, not is_same_survey, progress))

    def explain(self, surprise: Surprise | None) -> None:
        """Only the commonest are explained unasked."""
        shapes = self.shapes
        if (
            not (surprise and shapes)
            or surprise.explanation
            or surprise not in shapes.laid.surprises
            or self.worker.busy
        ):
            return

        def work(progress: Progress) -> Iterator[PlayShapes]:
            from falldamage.playtests.in_level.explaining import explained

            found = explained(shapes.laid.survey, surprise, progress)
            yield shapes.with_surprises(tuple(found if each is surprise else each for each in shapes.laid.surprises))

        self.worker.start(work)

    def _other_classes(self, play: Play) -> frozenset[str | None]:
        preset, settings, players = self.workspace.preset, self.open_level.settings, self.open_level.players

        def is_other(recorded: str | None) -> bool:
            variant = self._class_of(recorded)
            if settings is None or variant == self.workspace.variant:
                return False
            inputs = SurveyInputs.of(preset, as_played_by(settings, variant))
            return variant not in players or inputs != SurveyInputs.of(preset, settings)

        return self._cache.get(
            "others",
            (play, preset, settings, players),
            lambda: frozenset(filter(is_other, {stint.setup.variant for stint in play.stints})),
        )

    def _class_of(self, recorded: str | None) -> str | None:
        return known_variant(self.workspace.preset, recorded)

    def _found(self, shapes: PlayShapes) -> None:
        self.shapes = shapes
        self.changed.emit()

    def _finished(self, error: FallDamageError | None) -> None:
        if error:
            self.shapes, self.error = None, str(error)
        self.changed.emit()

    # What follows the rule. Each is worked out when first asked for.

    @property
    def priced(self) -> PricedPlay | None:
        question = self._priced_by if self.is_hurried else self.assessing.question
        if (shapes := self.shapes) is None or question is None:
            return None

        def make() -> PricedPlay:
            from falldamage.playtests.pricing import price_play
            from falldamage_editor.state.level.play.priced import PricedPlay

            workspace, shown, play = self.workspace, self.workspace.play, shapes.laid.play
            price_all = partial(price_play, play, workspace.preset_judge)
            if shown and play is self.recorded:  # other views share that work
                price_all = partial(shown.costs, workspace, self.open_level.path)
            return PricedPlay(
                shapes=shapes,
                price_all=price_all,
                judge_of=workspace.preset_judge,
                units=question.units,
                kept=self._cache,
            )

        return self._cache.get("priced", (shapes, question), make)

    @property
    def ranking(self) -> PlaceRanking | None:
        """It holds still during a drag, so that no sign and no row moves while its colour is being watched."""
        if (priced := self.priced) is None:
            return None
        from falldamage_editor.state.level.play.priced import PlaceRanking

        if self._cache.is_new("ranked", priced.shapes) or not self.workspace.in_gesture:
            self._order = self._cache.get("order", priced, priced.worst_first)
        return self._cache.get("ranking", (priced.shapes, self._order.tobytes()), lambda: PlaceRanking(self._order))

    @property
    def ledge_prices(self) -> Prices:
        """By the designer's own rule, as the play is priced, also while a classic game judges the level."""
        question, ledges = self.assessing.question, self.pricing.priced
        assert question and ledges
        return price(question.survey, PresetJudge(question.character)) if question.game else ledges.prices

    @property
    def comparison(self) -> PlayComparison | None:
        """None while the play has yet to be laid on the present survey."""
        priced, assessment = self.priced, self.assessing.assessment
        if not (priced and (question := self.assessing.question) and self.fits_survey):
            return None

        def compare() -> PlayComparison:
            from falldamage.playtests.in_level.comparison import compare_play
            from falldamage.playtests.pricing import price_play

            laid, costs = priced.shapes.laid, priced.costs
            if any(self._class_of(each.variant) != self.workspace.variant for each in laid.play.circumstances):
                # The ledges are priced for the chosen class, so what hurts only a frailer one is no wrong prediction.
                chosen = price_play(laid.play, lambda _: self.workspace.preset_judge(self.workspace.variant))
                costs = Costs(np.minimum(costs.damage, chosen.damage), costs.dead)
            is_own_rule = self.assessing.fits_survey and not question.game
            reached = assessment.reached_alive if assessment and is_own_rule else None
            return compare_play(laid, costs, self.ledge_prices, reached)

        return self._cache.get("comparison", (priced, self.assessing.answered), compare)

    @property
    def surprises(self) -> tuple[Surprise, ...]:
        if (shapes := self.shapes) is None:
            return ()
        from falldamage.playtests.in_level.escapes import all_surprises

        assessment = self.assessing.assessment if self.assessing.fits_survey and self.fits_survey else None
        findings, key = assessment.findings if assessment else (), (shapes, assessment and self.assessing.answered)
        return self._cache.get("surprises", key, lambda: all_surprises(shapes.laid, findings))

    @property
    def notes(self) -> list[str]:
        """Why some of the play is not compared with the level, or may mislead."""
        if (shapes := self.shapes) is None or self._asked is None:
            return [self.error] if self.error else []
        from falldamage.playtests.in_level.sentences import fit_notes

        notes = list(self._cache.get("notes", shapes, lambda: fit_notes(shapes.laid)))
        if names := [self.workspace.class_name(each) for each in self.other_classes]:
            shown, has = self.workspace.class_name(self.workspace.variant), "has" if len(names) == 1 else "have"
            notes.append(
                f"{listed(names)} {has} other moves, surfaces or settings here than {shown}. "
                f"Choose {listed(names, joint='or')} to compare that play with the level."
            )
        if self.workspace.game:
            notes.append("Play-tests are priced and compared by your own rule, not the classic game's.")
        return notes

    @property
    def other_classes(self) -> list[str | None]:
        """Those whose play is shown, but is not compared with this survey."""
        others = {self._class_of(each) for each in self._asked.others} if self._asked else set()
        return [each for each in (None, *self.workspace.preset.variant_names) if each in others]


def _lay_out(request: _Request, shows_early: bool, progress: Progress) -> Iterator[PlayShapes]:
    """With `shows_early`, the places come before the surprises are explained, which is slow the first time."""
    from falldamage.playtests.in_level.explaining import with_explanations
    from falldamage.playtests.in_level.laying import lay_play
    from falldamage.playtests.in_level.other_classes import with_other_classes
    from falldamage_editor.state.level.play.shapes import PlayShapes

    surveyed, play, others = request
    own = lay_play(surveyed.survey, play.where(lambda stint: stint.setup.variant not in others), progress)
    shapes = PlayShapes.of(with_other_classes(own, play), surveyed)
    if shows_early and own.surprises:
        yield shapes
    yield shapes.with_surprises(with_explanations(own, progress).surprises)
