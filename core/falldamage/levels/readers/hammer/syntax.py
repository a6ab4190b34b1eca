"""The text of a .vmf file: named blocks, which hold "key" "value" pairs and more blocks.

A backslash is a plain character, and names may be in any case.
"""

import re
from typing import NamedTuple

from falldamage.errors import InputError, quote
from falldamage.files.json_text import LineError
from falldamage.levels.limits import check_nesting, check_nodes
from falldamage.levels.progress import Progress

_GAP = r"\s*+(?://[^\n]*+\s*+)*+"
_PAIR = re.compile(r'"([^"\n]*+)"[ \t]*+"([^"]*+)"|//[^\n]*+')
# Half of a file's blocks only hold corners and settings for Hammer itself, so they are passed over whole.
_FOR_HAMMER = r'vertices_plus\s*+\{[^{}]*+\}|editor\s*+\{(?:[^{}"/]*+"[^"]*+")*+\s*+\}'
# One match is all the pairs up to the next brace, and then the opening of a block or the end of one.
_STRETCH = re.compile(
    rf'((?:{_GAP}"[^"\n]*+"[ \t]*+"[^"]*+")*+){_GAP}(?:({_FOR_HAMMER})|"?([^\s"{{}}]++)"?{_GAP}\{{|(\}})|\Z)?'
)


class VmfBlock(NamedTuple):
    name: str
    texts: list[str]
    """Its pairs as they are written. They are taken apart only if they are needed."""
    blocks: list["VmfBlock"]
    at: int
    """Where it begins in the text."""

    def pairs(self) -> list[tuple[str, str]]:
        """A key may repeat."""
        return _PAIR.findall("".join(self.texts))

    def values(self) -> dict[str, str]:
        return {key.lower(): value for key, value in self.pairs() if key}

    def named(self, name: str) -> list["VmfBlock"]:
        return [block for block in self.blocks if block.name == name]


def parse_vmf(text: str, progress: Progress) -> VmfBlock:
    """Returns a block with no name, which holds the whole file."""
    if not text.strip():
        raise InputError("The file is empty.")
    open_blocks = [VmfBlock("", [], [], 0)]
    for count, stretch in enumerate(_STRETCH.finditer(text)):
        if count % 4096 == 0:
            progress(stretch.start() / len(text))
            check_nodes(count // 8)
        pairs, passed_over, name, closing = stretch.groups()
        block = open_blocks[-1]
        block.texts.append(pairs)
        if passed_over:
            continue
        if name:
            open_blocks.append(VmfBlock(name.lower(), [], [], stretch.start(3)))
            block.blocks.append(open_blocks[-1])
            check_nesting(len(open_blocks))
        elif closing and len(open_blocks) > 1:
            open_blocks.pop()
        elif closing or stretch.end() < len(text) or len(open_blocks) > 1:
            raise _error(text, stretch.end() - bool(closing), is_in_block=len(open_blocks) > 1)
    return open_blocks[0]


def _error(text: str, at: int, is_in_block: bool) -> LineError:
    if is_in_block and text.find("}", at) < 0:
        return LineError("The file is cut off: it ends inside a block. Save it again from Hammer.", text, at)
    found = quote(text[at : at + 80].partition("\n")[0], 50)
    return LineError(f"This is not a valid VMF file: {found} stands where a key or a block should be.", text, at)
