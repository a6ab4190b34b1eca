"""What is selected in the level. The trial drop follows a selected ledge."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from falldamage.analysis.level_changes import same_finding
from falldamage.analysis.pins import can_pin
from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import Survey
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.ledge_wording import PricedFall
from falldamage.levels.ways.shown_fall import WAY_OF_FINDING, ShownFall, fall_of, ledge_of, told_fall
from falldamage.model.drops import Drop
from falldamage.model.levels import LeavesBy
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.assessing import Assessing
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.placing import Placing
from falldamage_editor.state.level.play.open_play import OpenPlay
from falldamage_editor.state.level.priced import WHOLE, HeightBand, level_identity
from falldamage_editor.state.level.pricing import LedgePricing
from falldamage_editor.state.level.targets import (
    FallTarget,
    FindingTarget,
    GateTarget,
    LedgeTarget,
    MarkerTarget,
    PartTarget,
    PlayedPlaceTarget,
    SurpriseTarget,
    Target,
    WayTarget,
)
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Way
    from falldamage.playtests.in_level.surprise import Surprise, Trail

_FALLS_TO_STEP_THROUGH = 8


class Selection(QObject):
    changed = Signal()
    picked = Signal()
    """The designer selected something that may be out of sight, so views should bring it into sight."""

    def __init__(
        self,
        workspace: Workspace,
        open_level: OpenLevel,
        assessing: Assessing,
        pricing: LedgePricing,
        placing: Placing,
        play: OpenPlay,
    ) -> None:
        super().__init__(open_level)
        self.workspace, self.open_level, self.assessing = workspace, open_level, assessing
        self.pricing, self.placing, self.play = pricing, placing, play
        self.target: Target | None = None
        self._survey: Survey | None = None
        """The survey by whose numbers `target` goes."""
        self.move: LeavesBy | None = None
        """The way off the selected ledge that the designer asked to see. Until then, its worst is shown."""
        self.nth_fall = 0
        """Which of the selected played place's falls is shown, counted from the tallest."""
        self._sent_drop: Drop | None = None
        self._cache = Cache()

    @property
    def finding(self) -> Finding | None:
        target, assessment = self.target, self.assessing.assessment
        if not (isinstance(target, FindingTarget) and assessment):
            return None
        alike = [each for each in assessment.findings if (each.id, each.about) == (target.id, target.about)]
        return next(iter(alike), None) if target.about else same_finding(target.id, target.at, alike)

    @property
    def ledge(self) -> int | None:
        """The selected ledge, or the one whose fall the selected finding tells of."""
        if isinstance(self.target, LedgeTarget):
            return self.target.ledge
        found = self._finding_in_survey()
        return found and ledge_of(*found)

    @property
    def falls_by_move(self) -> dict[LeavesBy, PricedFall]:
        """Of a selected ledge. They are swept once, and priced again after each edit."""
        priced, target = self.pricing.priced, self.target
        if not (isinstance(target, LedgeTarget) and priced and priced.survey is self._survey):
            return {}
        falls = self._cache.get("falls", (priced.survey, target), lambda: priced.survey.every_fall(target.ledge))
        return self._cache.get("by move", (priced, target), lambda: priced.by_move(target.ledge, falls))

    @property
    def ledge_fall(self) -> PricedFall | None:
        """The fall off `ledge` that is told of."""
        priced, ledge = self.pricing.priced, self.ledge
        if priced is None or ledge is None or priced.survey is not self._survey:
            return None
        if finding := self.finding:
            return told_fall(finding, ledge, priced)
        return (self.move and self.falls_by_move.get(self.move)) or priced.worst(ledge)

    @property
    def demanded(self) -> DemandedFall | None:
        return self.target.fall if isinstance(self.target, FallTarget) else None

    @property
    def demanded_fall(self) -> ShownFall | None:
        """None also once the survey has no such fall."""
        fall, survey, priced = self.demanded, self._survey, self.pricing.priced
        if not (fall and survey and priced):
            return None
        from falldamage.levels.ways.shown_demands import arc_of, cost_of  # SciPy loads only once there is a level

        arc = self._cache.get("arc", (fall, survey), lambda: arc_of(survey, fall))
        return None if arc is None else ShownFall.along(arc)._replace(outcome=cost_of(fall, priced.judge)[1])

    @property
    def played_place(self) -> int | None:
        target, shapes = self.target, self.play.shapes
        if not (isinstance(target, PlayedPlaceTarget) and shapes):
            return None
        return self._cache.get("place", (shapes, target), lambda: shapes.place_of(target))

    @property
    def played_falls(self) -> Ints:
        """Of `played_place`, the tallest first."""
        if (place := self.played_place) is None or (shapes := self.play.shapes) is None:
            return np.empty(0, dtype=np.intp)
        return self._cache.get("played falls", (shapes, place), lambda: shapes.tallest_first(place))

    @property
    def played_fall(self) -> int | None:
        return int(falls[self.nth_fall % len(falls)]) if len(falls := self.played_falls) else None

    @property
    def surprise(self) -> Surprise | None:
        if not isinstance(target := self.target, SurpriseTarget) or not (surprises := self.play.surprises):
            return None
        from falldamage_editor.state.level.play.shapes import surprise_of  # loaded only with a recording

        return self._cache.get("surprise", (surprises, target), lambda: surprise_of(target, surprises))

    @property
    def trail(self) -> Trail | None:
        """What a player really did, for a played place or a surprise."""
        if (fall := self.played_fall) is not None and self.play.shapes:
            return self.play.shapes.laid.trail(fall)
        return surprise.trail if (surprise := self.surprise) else None

    @property
    def played_outcome(self) -> LedgeOutcome | None:
        """Of `played_fall`."""
        if (place := self.played_place) is None or (priced := self.play.priced) is None:
            return None
        outcomes = priced.place_outcomes(place)
        return LedgeOutcome(outcomes[self.nth_fall % len(outcomes)])

    @property
    def fall(self) -> ShownFall | None:
        if trail := self.trail:
            return ShownFall.along(trail.points)._replace(outcome=self.played_outcome)
        priced, finding, assessment = self.pricing.priced, self.finding, self.assessing.assessment
        if priced and finding and assessment and self._finding_in_survey():
            return fall_of(finding, assessment, priced)
        return ShownFall.off(fall) if (fall := self.ledge_fall) else self.demanded_fall

    def _finding_in_survey(self) -> tuple[Finding, Assessment, Survey] | None:
        """None also while the findings are those of an earlier survey, whose ledges had other numbers."""
        finding, assessment, survey = self.finding, self.assessing.assessment, self._survey
        return (
            (finding, assessment, survey) if finding and assessment and survey and self.assessing.fits_survey else None
        )

    @property
    def way_name(self) -> str | None:
        """Of the selected way, or of the one that the selected finding is about."""
        if isinstance(self.target, FindingTarget):
            return WAY_OF_FINDING.get(self.target.id)
        return self.target.name if isinstance(self.target, WayTarget) else None

    @property
    def way(self) -> Way | None:
        return getattr(self.assessing.assessment, self.way_name or "", None)

    @property
    def part(self) -> int | None:
        """An index into the level's parts."""
        return self._index_of(self.target.key) if isinstance(self.target, PartTarget) else None

    @property
    def lit_part(self) -> int | None:
        """The part that is about to become a gate, so that all of it is seen first. Or else the selected one."""
        return self._index_of(draft.part) if (draft := self.placing.draft) else self.part

    def _index_of(self, key: str) -> int | None:
        parts = self._survey.level.parts if self._survey else ()
        return next((at for at, part in enumerate(parts) if part.key == key), None)

    @property
    def gate(self) -> str | None:
        """The key of the selected gate's part."""
        return self.target.part if isinstance(self.target, GateTarget) else None

    @property
    def point(self) -> Floats | None:
        """Where the selected thing is. A way, or a file that is missing, is nowhere in particular."""
        match self.target:
            case LedgeTarget(ledge) if self._survey:
                return self._survey.ledges.middle(ledge)
            case FallTarget(fall):
                return np.array(fall.start)
            case PartTarget(_, at) | PlayedPlaceTarget(at) | SurpriseTarget(at):
                return np.array(at)
            case MarkerTarget() as marker:
                return self.placing.markers().get(marker)
            case GateTarget(part):
                return None if (box := self.placing.gates.box(part)) is None else box.mean(axis=0)
        return None if (finding := self.finding) is None or finding.about else np.asarray(finding.at)

    @property
    def can_pin(self) -> bool:
        """A pin measures the ledge's listed fall, which needs a height and a surface."""
        return self._survey is not None and (ledge := self.ledge) is not None and can_pin(self._survey, ledge)

    def select(self, target: Target | None, move: LeavesBy | None = None) -> None:
        if isinstance(target, PartTarget) and self.placing.gates.has(target.key):
            target = GateTarget(target.key)
        self.target, self.move, self.nth_fall = target, move, 0
        self._send_drop()
        self.changed.emit()

    def go_to(self, target: Target) -> None:
        """Select it, and have it brought into sight."""
        self.select(target)
        self.picked.emit()

    def step_ledge(self, by: int, band: HeightBand = WHOLE) -> None:
        """Go to the next or the previous ledge from left to right, of those in the band."""
        if (priced := self.pricing.priced) and len(shown := priced.listed_in(band)):
            order = shown[np.argsort(priced.ledges.start[shown, 0], kind="stable")].tolist()
            self._step([LedgeTarget(ledge) for ledge in order], self.target, by)

    def step_finding(self, by: int, findings: list[Finding]) -> None:
        now = self.finding
        self._step([FindingTarget.of(each) for each in findings], FindingTarget.of(now) if now else None, by)

    def step_played_fall(self) -> None:
        """On to the next lower fall of the selected place. Of hundreds, a step passes over those that are alike."""
        self.nth_fall += max(len(self.played_falls) // _FALLS_TO_STEP_THROUGH, 1)
        self.changed.emit()

    def step_marker(self) -> None:
        self._step([*self.placing.markers(), *map(GateTarget, self.placing.gates.by_part)], self.target, 1)

    def _step(self, targets: list[Target], now: Target | None, by: int) -> None:
        at = targets.index(now) if now and now in targets else min(-by, 0)
        if targets:
            self.go_to(targets[(at + by) % len(targets)])

    def _send_drop(self) -> None:
        if (fall := self.ledge_fall) and fall.surface:  # any other kills whatever its height
            self.workspace.set_drop(**_drop_values(fall), air_jump_at=None, rescue_at=None)
            self._sent_drop = self.workspace.drop

    def follow(self) -> None:
        """A new survey numbers its ledges anew, so the selection moves to the one in the same place."""
        old, new = self._survey, self.open_level.survey
        self._survey = new
        if self.target is None:
            return
        if level_identity(old) != level_identity(new):
            self.target = None
        elif old and new and new is not old and isinstance(self.target, LedgeTarget):
            self.target = _matching_ledge(old, self.target.ledge, new)
        if self.target is None or not self._exists(self.target):
            self.select(None)
        elif new is not old:
            if self._sent_drop is self.workspace.drop:  # otherwise the designer has set up another drop since
                self._send_drop()
            self.changed.emit()

    def _exists(self, target: Target) -> bool:
        match target:
            case LedgeTarget(ledge):
                return self._survey is not None and (
                    self.pricing.show_unreached or self._survey.ledges.reachable[ledge]
                )
            case FallTarget():
                return self.demanded_fall is not None
            case PlayedPlaceTarget() | SurpriseTarget():
                return self.played_place is not None or self.surprise is not None
            case MarkerTarget():
                return target in self.placing.markers()
            case GateTarget(part):
                return self.placing.gates.has(part)
        return self.finding is not None or self.way is not None or self.part is not None


def _drop_values(fall: PricedFall) -> dict[str, object]:
    """The fall from a ledge, as the fields of a Drop. `jump` is off, since the fall height already counts any jump."""
    depth, modifier, height = round(fall.water_depth, 4), fall.modifier, round(fall.height, 4)
    water = {"water_depth": depth} if depth else {}
    landing = {"surface": fall.surface, "modifiers": (modifier,) if modifier else ()}
    return {"height": height, "jump": False, **landing, **water}


def _matching_ledge(old: Survey, ledge: int, new: Survey) -> LedgeTarget | None:
    """The ledge of `new` that passes within a metre of the old one's middle, and faces the same way."""
    if not len(ledges := new.ledges):
        return None
    # For each new ledge: the gap from that middle to its nearest point, and the difference in direction.
    along, offset = ledges.end - ledges.start, old.ledges.middle(ledge) - ledges.start
    share = np.clip(np.sum(offset * along, axis=1) / np.maximum(np.sum(along * along, axis=1), 1e-9), 0, 1)
    gap, turn = offset - along * share[:, None], ledges.outward - old.ledges.outward[ledge]
    distance = np.linalg.norm(np.hstack([gap, turn]), axis=1)
    return LedgeTarget(int(distance.argmin())) if distance.min() < 1 else None
