"""Named drops from rows copied out of a spreadsheet, a wiki or a chat."""

from falldamage.files.pasted_drops.cells import read_range
from falldamage.files.pasted_drops.paste import Paste, read_paste

__all__ = ["Paste", "read_paste", "read_range"]
