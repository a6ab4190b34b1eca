"""Drawing, changing and removing the open level's regions. Each is one undo step."""

import math
from collections.abc import Mapping
from itertools import count

import numpy as np

from falldamage import InputError
from falldamage.errors import quote
from falldamage.levels.level import Choice, Floats
from falldamage.levels.regions import region_box
from falldamage.model.building import build, changed
from falldamage.model.level_entries import by_part
from falldamage.model.levels import BY_PART, Region
from falldamage_editor.state.level.open_level import OpenLevel


class Regions:
    """Points and boxes are in metres."""

    def __init__(self, open_level: OpenLevel) -> None:
        self.open_level = open_level

    @property
    def saved(self) -> tuple[Region, ...]:
        return getattr(self.open_level.settings, "regions", ())

    def box(self, index: int) -> Floats | None:
        """None for one whose corners do not fit this level."""
        return region_box(self.saved[index], survey.frame) if (survey := self.open_level.survey) else None

    def handle(self, index: int) -> Floats:
        """The middle of its bottom, by which it is moved. One that has no box is found in the middle of the level."""
        assert self.open_level.survey
        box = self.box(index)
        low, high = self.open_level.survey.solid_bounds if box is None else box
        return np.append((low + high)[:-1] / 2, low[-1])

    def box_between(self, one: Floats, other: Floats) -> Floats:
        """In 3D it stands on the floor at `one`, and is a little taller than the character."""
        box = np.sort([one, other], axis=0)
        if len(one) == 3 and (inputs := self.open_level.inputs):
            box[:, 2] = one[2], one[2] + math.ceil(inputs.motor.height)
        return box

    def add(self, box: Floats) -> None:
        taken = {region.name for region in self.saved} | self._keys_in_file()
        name = next(name for number in count(1) if (name := f"Region {number}") not in taken)
        region = build(Region, {"name": name, **self._corners(box)})
        self.open_level.try_edit("Add Region", regions=(*self.saved, region))

    def move(self, index: int, point: Floats) -> None:
        if self.box(index) is not None and (survey := self.open_level.survey):
            corners = survey.frame.to_metres([self.saved[index].from_, self.saved[index].to])
            corners += point - self.handle(index)
            self._replace(index, changed(self.saved[index], **self._corners(corners)), "Move Region")

    def corners(self, index: int) -> Floats:
        """From and to, in the file's coordinates. They have as many numbers as this level needs."""
        region, axes = self.saved[index], getattr(self.open_level.level, "axes", 3)
        return np.array([(*point, 0.0)[:axes] for point in (region.from_, region.to)])

    def resize(self, index: int, corner: int, axis: int, value: float) -> None:
        corners = self.corners(index)
        corners[corner, axis] = value
        from_, to = corners.tolist()
        self._replace(index, changed(self.saved[index], from_=from_, to=to), "Resize Region")

    def rename(self, index: int, name: str) -> None:
        """It keeps its role and its keys, unless it joins other regions of that name. Raises an InputError."""
        region = changed(self.saved[index], name=name.strip())
        if region.name != self.saved[index].name and region.name in self._keys_in_file():
            raise InputError(f"The level already has a part called {quote(region.name)}. Choose another name.")
        self._replace(index, region, "Rename Region")

    def remove(self, index: int) -> None:
        self._replace(index, None, "Remove Region")

    def remove_all(self) -> None:
        self._store((), "Remove Regions", {})

    def _replace(self, index: int, region: Region | None, label: str) -> None:
        saved = self.saved
        is_new_name = region and all(each.name != region.name for each in saved)
        regions = (*saved[:index], *filter(None, [region]), *saved[index + 1 :])
        self._store(regions, label, {region.name: saved[index].name} if region and is_new_name else {})

    def _store(self, regions: tuple[Region, ...], label: str, earlier_names: dict[str, str]) -> None:
        """What is saved under a name goes to the new one, and is dropped with the last region of that name."""
        gone = {each.name for each in self.saved} - {each.name for each in regions} - self._keys_in_file()

        def renamed(saved: Mapping[str, Choice]) -> dict[str, Choice]:
            kept = {name: each for name, each in saved.items() if name not in gone}
            return kept | {new: saved[old] for new, old in earlier_names.items() if old in saved}

        settings = self.open_level.settings
        choices = {key: renamed(getattr(settings, key, {})) for key in BY_PART}
        gates = renamed(by_part(getattr(settings, "gates", ())))
        renamed_gates = tuple(changed(gate, part=name) for name, gate in gates.items())
        self.open_level.edit(label, regions=regions, gates=renamed_gates, **choices)

    def _keys_in_file(self) -> set[str]:
        return {key for part in getattr(self.open_level.level, "parts", ()) for key in part.keys}

    def _corners(self, box: Floats) -> dict[str, object]:
        """In whole pixels or map units, or else to a centimetre, since a drag is no finer."""
        assert self.open_level.survey
        frame = self.open_level.survey.frame
        from_, to = (np.sort(frame.to_file(box), axis=0).round(0 if frame.units_per_metre >= 16 else 2) + 0.0).tolist()
        return {"from_": from_, "to": to}
