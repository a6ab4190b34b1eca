"""The `falldamage-editor` command. Qt is imported only once the system is known to be able to run it."""

import argparse
import gc
import sys
from pathlib import Path

from falldamage_editor.system_check import ensure_ready


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="falldamage-editor", description="Tune fall damage in a window.")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a preset, a shipped preset's id, or a level")
    parser.add_argument("--screenshot", type=Path, metavar="PNG", help="save a picture of the window and exit")
    options = parser.parse_args(arguments)
    if obstacle := ensure_ready():
        print(obstacle, file=sys.stderr)
        sys.exit(2)
    gc.disable()  # the imports make no garbage, and from then on garbage.py collects it
    from falldamage_editor.launch import run

    sys.exit(run(options.file, options.screenshot))
