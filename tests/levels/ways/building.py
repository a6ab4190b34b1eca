"""Blockouts that exist both as a side view and as a walled corridor in 3D, played by a preset."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from falldamage.levels.markers import Launch, Travel
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import Survey
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.assessment import Assessment, assess
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.preset import Preset
from levels import blockouts, maps
from support import preset

FILES = Path(__file__).with_name("files")
WIDTH = 40


class Played(NamedTuple):
    survey: Survey
    result: Assessment
    preset: Preset
    settings: LevelSettings

    @property
    def ids(self):
        return [finding.id for finding in self.result.findings]

    def finding(self, name):
        (found,) = (finding for finding in self.result.findings if finding.id == name)
        return found

    @property
    def kinds(self):
        return {move.kind.value for move in self.result.cheapest.moves}

    def under(self, other):
        """The same survey, with another damage rule."""
        return self._replace(result=assess(self.survey, other, self.settings), preset=other)


def play(level, character=None, **settings):
    """`level` is a Level or a path."""
    character, entry = character or preset(), LevelSettings(path="level", **settings)
    found = SurveyInputs.of(character, entry).survey(read_level(level) if isinstance(level, Path) else level)
    return Played(found, assess(found, character, entry), character, entry)


def side_view(folder, blocks, start, goal=None, character=None, links=(), rides=(), pads=(), **settings):
    """A block is its name, left, right, bottom and top, and a point is x and height, in metres with y up.

    A ride is the left, right and top of a platform, and how far it goes right and up. A pad is its x and height, and
    the speed at which it throws right and up.
    """
    layers = [
        maps.object_layer(maps.box(left, -top, right - left, top - bottom), name=name)
        for name, left, right, bottom, top in blocks
    ]
    path = maps.save(folder / "level.tmj", maps.tiled(*layers, width=WIDTH))
    level = _with_movers(read_level(path), lambda x, y, _: (16 * x, -16 * y), rides, pads)
    return play(level, character, **_markers(lambda x, y: (16 * x, -16 * y), start, goal, links), **settings)


def open_air(*arguments, **named):
    return corridor(*arguments, walled=False, **named)


def corridor(folder, blocks, start, goal=None, character=None, links=(), rides=(), pads=(), walled=True, **settings):
    walls = [(-1, WIDTH + 1, -3, -2), (-1, WIDTH + 1, 2, 3), (-1, 0, -2, 2), (WIDTH, WIDTH + 1, -2, 2)] * walled
    objects = {f"Wall{at}": blockouts.box(*wall, -5, 100) for at, wall in enumerate(walls)}
    for at, (name, left, right, bottom, top) in enumerate(blocks):
        objects[f"{name}{at}"] = blockouts.box(left, right, -2, 2, bottom, top)
    level = blockouts.opened(folder, "level.obj", blockouts.obj_text(**objects))
    level = _with_movers(level, lambda x, y, z: (x, y, z), rides, pads)
    return play(level, character, **_markers(lambda x, y: (x, y, 0), start, goal, links), **settings)


def _with_movers(level, point, rides, pads):
    travels = tuple(
        Travel("Ride", (point(left, top - 0.2, -2), point(right, top, 2)), (point(0, 0, 0), point(across, up, 0)))
        for left, right, top, across, up in rides
    )
    launches = tuple(
        Launch((point(x - 0.5, y, -2), point(x + 0.5, y + 0.1, 2)), velocity=point(across, up, 0))
        for x, y, across, up in pads
    )
    if not travels:
        return replace(level, launches=launches)
    more = {} if level.is_3d else {"pieces": (*level.pieces, level.pieces[0][:0])}
    ride = level.parts[0]._replace(key="Ride", role=Role.MOVING)
    return replace(level, parts=(*level.parts, ride), travels=travels, launches=launches, **more)


def _markers(point, start, goal, links):
    return {
        "starts": [point(*start)] if start else [],
        "goals": [point(*goal)] if goal else [],
        "links": [{"from": point(*one), "to": point(*other), "twoWay": both} for one, other, both in links],
    }


def terraces(*heights):
    """Ground in steps of equal width, from left to right."""
    width = WIDTH / len(heights)
    return [("Ground", at * width, (at + 1) * width, -1, top) for at, top in enumerate(heights)]
