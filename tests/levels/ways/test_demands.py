"""The forced fall and the skipping fall of blockouts whose heights are known."""

import pytest

from levels.ways.building import terraces

BALCONY = [("Ground", 2, 36, 7, 8), ("Ground", 36, 40, -1, 4), ("Ground", 0, 36, -1, 0)]


def heights(played):
    return tuple(fall and pytest.approx(fall.height, abs=0.01) for fall in played.result.demands)


def test_level_ground_demands_no_fall(build):
    assert build(terraces(0), (1, 0), (39, 0)).result.demands == ((0, (), (), "", "", (), False), None)


def test_a_balcony_is_skipped_by_its_own_height(build):
    assert heights(build(BALCONY, (4, 8), (1, 0))) == (4, 8)
