"""Worker processes give what one thread gives, read a file once, and outlast what goes wrong."""

import multiprocessing
import os
import subprocess
import sys

import pytest

from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.analysis.whole_game.workers import LevelWorkers
from falldamage.levels.progress import Cancelled
from levels.made_games import cliff
from levels.maps import save
from support import preset

HEIGHTS = (3, 8, 12)


@pytest.fixture
def damages(tmp_path):
    """What each level's cheapest way costs, under a Safe Height."""
    for height in HEIGHTS:
        save(tmp_path / f"{height}.tmj", cliff(height))

    def damages(workers, safe_height=4, **options):
        character = preset(safe_height=safe_height, extra={"levels": [{"path": f"{tmp_path.as_posix()}/*.tmj"}]})
        return [each.damage for each in judge_game(files_of(character), workers, character, **options).standings]

    return damages


@pytest.mark.parametrize("processes", [0, 2])
def test_only_a_file_that_has_changed_is_read_again(damages, tmp_path, processes):
    with LevelWorkers(processes) as workers:
        assert damages(workers) == [0, 25, 50]
        for height in HEIGHTS:
            save(tmp_path / f"{height}.tmj", cliff(15))
        assert damages(workers, safe_height=10) == [0, 0, 20]
        workers.forget(f"{tmp_path.as_posix()}/8.tmj")
        assert damages(workers, safe_height=10) == [0, 50, 20]
    assert multiprocessing.active_children() == []


def test_a_level_that_finds_no_room_is_still_judged_and_not_read_again(damages, tmp_path):
    workers = LevelWorkers(processes=0, most_bytes=1)
    assert damages(workers) == [0, 25, 50]
    save(tmp_path / "12.tmj", cliff(15))
    assert damages(workers, safe_height=10) == [0, 0, 20]


def test_the_next_run_is_whole_after_one_was_cancelled_or_its_workers_were_killed(damages):
    def cancel_once_begun(_share):
        if multiprocessing.active_children():
            raise Cancelled

    with LevelWorkers(2) as workers:
        with pytest.raises(Cancelled):
            damages(workers, progress=cancel_once_begun)
        workers.interrupt()
        assert damages(workers, safe_height=10) == [0, 0, 20]
        for child in multiprocessing.active_children():
            child.kill()
        assert damages(workers) == [0, 25, 50]


def end_in_the_deepest(survey, *_):
    if survey.level.path.stem == "12":
        os._exit(1)


def test_a_level_that_ends_its_worker_does_not_stop_the_rest(damages, monkeypatch):
    monkeypatch.syspath_prepend(os.path.dirname(__file__))  # noqa: PTH120
    from test_workers import end_in_the_deepest  # under a name that a worker can import too

    with LevelWorkers(1) as workers:
        assert damages(workers, extra=end_in_the_deepest) == [0, 25, None]


def test_no_worker_outlives_a_program_that_is_killed(tmp_path):
    path = save(tmp_path / "a.tmj", cliff(3)).as_posix()
    program = f"""
import os
from falldamage import Preset
from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.analysis.whole_game.workers import LevelWorkers
preset, workers = Preset(levels=[{{"path": {path!r}}}]), LevelWorkers(1)
print(judge_game(files_of(preset), workers, preset).standings[0].verdict, flush=True)
os._exit(0)
"""
    # A worker that lived on would hold the pipe open, and this would never return.
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120).stdout.split() == [
        b"finishable"
    ]


def test_a_broken_file_is_not_read_again_until_it_changes(damages, tmp_path):
    workers, broken = LevelWorkers(processes=0), save(tmp_path / "3.tmj", "{")
    assert damages(workers) == [None, 25, 50]
    save(broken, cliff(3))
    assert damages(workers, safe_height=10) == [None, 0, 20]
    workers.forget(broken.as_posix())
    assert damages(workers, safe_height=10) == [0, 0, 20]
