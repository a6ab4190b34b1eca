"""A number for one field of the character, with where it was found. It is only ever offered."""

from typing import NamedTuple

from falldamage.model.units import short


class Source(NamedTuple):
    """One value as it is written. A part that is not known is empty, or 0."""

    file: str
    line: int
    name: str
    raw: str

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {' = '.join(filter(None, (self.name, self.raw)))}"


class Offer(NamedTuple):
    component: str
    field: str
    value: float
    """In the scene's units."""
    sources: tuple[Source, ...]
    how: str = ""
    """How it was worked out, where it is not simply what is written."""
    doubt: str = ""
    """Why it may well be wrong."""
    is_jump_speed: bool = False
    """The field is a height and `value` is a speed upward, so the height depends on the gravity that is taken."""

    def times(self, factor: float, how: str = "") -> "Offer":
        return self._replace(value=self.value * factor).noting(how)

    def noting(self, how: str) -> "Offer":
        return self._replace(how=f"{self.how} {how}".strip())

    def doubted(self, doubt: str) -> "Offer":
        """The first doubt stands."""
        return self._replace(doubt=self.doubt or doubt)

    def resting_on(self, other: "Offer") -> "Offer":
        return self._replace(sources=tuple(dict.fromkeys(self.sources + other.sources))).doubted(other.doubt)


def written(value: float) -> str:
    return short(value, 4)
