"""Pins, and `falldamage check` on a preset's levels."""

import pytest

from falldamage.analysis.pins import pin_for, remeasured
from falldamage.files.presets import save_preset
from falldamage.levels.ways.finding import accept
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from levels.blockouts import FLOOR, box, obj_text
from levels.ways.building import play
from support import command, preset

HAY = {"modifiers": [{"name": "Hay", "applies": "surface", "damageFactor": 0.2}, {"name": "Roll"}]}
PATH = "levels/yard.obj"


class Project:
    """A preset beside a level with a tower, whose east ledge is pinned and should be safe."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys
        (folder / "levels").mkdir()
        survey = self.build(3)
        pin = pin_for(survey, int(survey.ledges.nearest([4, 2, 3], 0.1)), PATH, "Porch")
        drops = (changed(pin, expect="safe", modifiers=("Roll",)),)
        self.preset = preset(extra={"levels": (LevelSettings(path=PATH),), "drops": drops, "landing_modifiers": HAY})

    def build(self, height, floor=0, **more):
        ground = [[(x, y, z + floor) for x, y, z in face] for face in FLOOR]
        (self.folder / PATH).write_text(obj_text(Floor=ground, Tower=box(0, 4, 0, 4, floor, height), **more))
        return play(self.folder / PATH, preset(extra={"landing_modifiers": HAY})).survey

    def check(self, *flags, **entry):
        levels = (LevelSettings(path=PATH, **entry),) if self.preset.levels else ()
        save_preset(changed(self.preset, levels=levels), self.folder / "game.json")
        ran = command(self.capsys, "check", self.folder / "game.json", "--json", *flags)
        return ran.code, [problem["id"] for problem in ran.json["problems"]]


@pytest.fixture
def project(tmp_path, capsys):
    return Project(tmp_path, capsys)


def test_a_pin_that_still_holds_changes_nothing(project):
    assert project.check("--strict") == (0, [])
    assert remeasured(project.preset, 0, project.build(3)) is project.preset


def test_check_fails_when_someone_lowers_the_floor(project):
    project.build(3, floor=-20)
    assert project.check() == (1, ["drop-expectation"])


def test_a_pin_follows_its_ledge_and_takes_its_new_surface(project):
    on_hay = remeasured(project.preset, 0, project.build(3.5, Hay=box(4, 8, 0, 4, 0, 1)))
    assert (on_hay.drops[0].height, on_hay.drops[0].modifiers) == (2.5, ("Roll", "Hay"))
    (drop,) = remeasured(on_hay, 0, project.build(3, Water=box(4, 8, 0, 4, 0, 2))).drops
    assert (drop.height, drop.surface, drop.water_depth, drop.modifiers) == (1, "water", 2, ("Roll",))


@pytest.mark.parametrize("change", [{"height": 4.5}, {"height": 3, "Lava": box(4, 8, 0, 4, 0, 1)}])
def test_a_pin_is_lost_with_its_ledge_or_its_landing(project, change):
    project.build(**change)
    assert project.check() == (1, ["pin-lost"])


def test_a_pin_needs_its_level(project):
    (project.folder / PATH).unlink()
    assert project.check() == (1, ["level-missing"])
    project.preset = changed(project.preset, levels=())
    assert project.check() == (1, ["level-missing"])


def test_levels_without_pins_are_opened_only_on_request(project):
    project.preset = changed(project.preset, drops=(changed(project.preset.drops[0], ledge=None),))
    (project.folder / PATH).unlink()
    assert project.check("--strict") == (0, [])
    assert project.check("--levels") == (1, ["level-missing"])


def test_which_findings_fail_a_check(project):
    project.preset = changed(project.preset, drops=())
    ring = [
        box(-12, -6, -12, -11, 0, 9),
        box(-12, -6, -7, -6, 0, 9),
        box(-12, -11, -11, -7, 0, 9),
        box(-7, -6, -11, -7, 0, 9),
    ]
    project.build(6, **{f"Well{at}": side for at, side in enumerate(ring)})
    on_tower, on_well, on_floor = [(2, 6, -2)], [(-6.5, 9, 9)], [(15, 0, 0)]
    assert project.check("--levels", starts=on_tower, goals=on_floor) == (0, ["forced-damage"])
    assert project.check("--levels", "--strict", starts=on_tower, goals=on_floor)[0] == 1
    assert project.check("--levels", starts=on_floor, goals=on_well) == (1, ["no-way"])
    assert project.check("--levels", starts=on_well) == (0, ["no-goal", "trap"])
    assert project.check("--levels", starts=on_well, goals=on_floor) == (1, ["trap", "forced-damage"])
    assert project.check("--levels") == (0, ["no-start", "no-goal"])

    played = play(project.folder / PATH, starts=on_well, goals=on_floor)
    accepted = [accept(finding, played.survey.frame) for finding in played.result.findings]
    assert project.check("--levels", "--strict", starts=on_well, goals=on_floor, accepted=accepted) == (0, [])
