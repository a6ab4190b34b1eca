"""The `falldamage-editor` command. Qt is imported only once the system is known to be able to run it."""

import argparse
import builtins
import sys
from pathlib import Path

from falldamage.quick_start import skip_unused_setup


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="falldamage-editor", description="Tune fall damage in a window.")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a preset, a shipped preset's id, or a level")
    parser.add_argument("--screenshot", type=Path, metavar="PNG", help="save a picture of the window and exit")
    options = parser.parse_args(arguments)
    # Not at the top: run.py runs that module as a program, and Python warns if its package has imported it already.
    from falldamage_editor.app.system_check import ensure_ready

    if obstacle := ensure_ready():
        print(obstacle, file=sys.stderr)
        sys.exit(2)
    from falldamage_editor.app.garbage import stop_automatic_collection

    stop_automatic_collection()  # before the large imports, which make no garbage and are faster without it
    skip_unused_setup()
    # PySide makes each import read its module's source, in case it says `from __feature__`. None of ours does.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    from falldamage_editor.app.launch import run

    sys.exit(run(options.file, options.screenshot))
