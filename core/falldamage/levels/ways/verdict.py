"""The one word that sums up a level."""

from enum import StrEnum


class Verdict(StrEnum):
    FINISHABLE = "finishable"
    NO_WAY = "no-way"
    UNCHECKED = "unchecked"
    """Something that the answer depends on is missing, so the level is neither fine nor broken."""
