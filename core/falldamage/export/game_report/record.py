"""A report as a record for programs, and for a later report to compare with. Lengths are metres."""

import datetime
import html
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, ValidationError

from falldamage.analysis.whole_game.game import WholeGame
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.errors import InputError
from falldamage.export.markup import Markup, element
from falldamage.export.replacing import MOST_REPORT_BYTES
from falldamage.export.ways import fall_height, finding_record, visit_record
from falldamage.files.json_text import Members
from falldamage.files.presets import parse_object
from falldamage.files.text import as_text, read_bytes
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.fields import Model
from falldamage.simulation.judge import PresetJudge

_IN_A_PAGE = "falldamage-report"
_NO_REPORT = "This is not a report on a whole game. Give a page that it wrote, or its output with --json."


class _Record(Model):
    model_config = ConfigDict(extra="ignore")  # a later version's report may say more


class FindingRecord(_Record):
    """As in `level --json`. Why a level could not be surveyed is one too, with no place."""

    id: str
    message: str = ""
    at: tuple[float, ...] | None = None
    position: tuple[float, ...] | None = None
    part: str = ""
    cost: float | None = None
    gates: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()


class VisitRecord(_Record):
    name: str
    at: tuple[float, ...] = ()


class StandingRecord(_Record):
    path: str
    room: str | None = None
    variant: str | None = None
    verdict: Verdict
    damage: float | None = None
    length: float | None = None
    visits: tuple[VisitRecord, ...] = ()
    forced_fall: float | None = None
    skip_fall: float | None = None
    findings: tuple[FindingRecord, ...] = ()
    accepted: tuple[FindingRecord, ...] = ()

    @classmethod
    def of(cls, standing: Standing, path: str) -> Self:
        found: dict[bool, list[dict[str, Any]]] = {False: [], True: []}
        visits = []
        if standing.frame is None:
            found[False] += ({"id": fault.id, "message": fault.message} for fault in standing.faults)
        else:
            for finding in standing.findings:
                found[bool(finding.accepted)].append(finding_record(standing.frame, standing.locks, finding))
            visits = [visit_record(standing.frame, visit) for visit in standing.visits]
        return cls(
            path=path,
            room=standing.key.room,
            variant=standing.variant,
            verdict=standing.verdict,
            damage=None if standing.damage is None else round(standing.damage, 9),
            length=None if standing.length is None else round(standing.length, 5),
            visits=tuple(map(VisitRecord.model_validate, visits)),
            forced_fall=fall_height(standing.demands.forced),
            skip_fall=fall_height(standing.demands.skip),
            findings=tuple(map(FindingRecord.model_validate, found[False])),
            accepted=tuple(map(FindingRecord.model_validate, found[True])),
        )

    @property
    def is_surveyed(self) -> bool:
        return all(finding.at is not None for finding in self.findings)


class PassedOverRecord(_Record):
    path: str
    room: str | None = None
    reason: str = ""


class RuleRecord(_Record):
    """The fall heights at which the base class begins to be hurt, and to be killed. Null where it never is."""

    hurts_from: float | None = None
    kills_from: float | None = None


class GameRecord(_Record):
    date: datetime.date | None = None
    rule: RuleRecord | None = None
    levels: tuple[StandingRecord, ...]
    passed_over: tuple[PassedOverRecord, ...] = ()
    unmatched: tuple[str, ...] = ()
    """The patterns that match no file."""

    @classmethod
    def of(cls, game: WholeGame, name_of: Callable[[str], str], date: datetime.date) -> Self:
        """`name_of` gives a path as the preset would write it."""
        curve = PresetJudge(game.preset).curve()
        hurts, kills = (None if each is None else round(each, 5) for each in (curve.highest_safe(), curve.reaches(1)))
        return cls(
            date=date,
            rule=RuleRecord(hurts_from=hurts, kills_from=kills),
            levels=tuple(StandingRecord.of(standing, name_of(standing.key.path)) for standing in game.standings),
            passed_over=tuple(
                PassedOverRecord(path=name_of(each.path), room=each.room, reason=each.reason)
                for each in game.passed_over
            ),
            unmatched=tuple(map(name_of, game.files.unmatched)),
        )

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """With each path changed."""
        lists: dict[str, Iterable[StandingRecord | PassedOverRecord]] = {
            "levels": self.levels,
            "passed_over": self.passed_over,
        }
        moved = {
            key: tuple(row.model_copy(update={"path": rename(row.path)}) for row in rows) for key, rows in lists.items()
        }
        return self.model_copy(update=moved | {"unmatched": tuple(map(rename, self.unmatched))})

    def for_a_page(self) -> Markup:
        """A browser does not show it. The findings' messages are left out, since the page has them already."""
        messages = {"__all__": {"message"}}
        left_out = {"levels": {"__all__": {"findings": messages, "accepted": messages}}}
        data = self.model_dump(mode="json", exclude=left_out)
        return element("template", json.dumps(data, separators=(",", ":")), id=_IN_A_PAGE)


def read_report(path: Path) -> GameRecord:
    """From a report's JSON or its page. Raises an InputError that names the file and the cause."""
    data = read_bytes(path, MOST_REPORT_BYTES)
    if (text := as_text(data) or "").lstrip().startswith("<"):
        _, has_record, rest = text.partition(f'<template id="{_IN_A_PAGE}">')
        if not has_record:
            raise InputError(f"{path}: {_NO_REPORT}")
        data = html.unescape(rest.partition("</template>")[0]).encode()
    return parse_object(data, str(path), _record_in)


def _record_in(members: Members) -> GameRecord:
    if "fallDamage" in members:
        raise InputError("This is a preset, not an earlier report on it.")
    if "levels" not in members:
        raise InputError(_NO_REPORT)
    try:
        return GameRecord.model_validate(members)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
        raise InputError(f"This is not a report, or it is damaged. At {place}: {first['msg']}.") from None
