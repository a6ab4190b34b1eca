"""Exports a folder as a designer would, and runs a test program against it in the real engine."""

import os
import shutil
import subprocess
from pathlib import Path

from falldamage.export.formats import FORMATS
from falldamage.export.writing import Export
from support import tool

HERE = Path(__file__).parent


def export(format_id, preset, destination):
    """The exported config's path."""
    files = Export(FORMATS[format_id], preset, destination)
    files.write()
    return files.data_file


def run(arguments, folder, **environment):
    # Godot keeps caches and logs under these.
    homes = {name: str(folder / ".home") for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")}
    done = subprocess.run(
        list(map(str, arguments)),
        cwd=folder,
        env=os.environ | homes | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def compile_csharp(folder, sources, *options):
    """C# 4 is what the oldest Unity with these calls accepts, and a warning would fill a designer's console."""
    run([tool("mcs"), "-langversion:4", "-warnaserror", "-out:test.exe", *options, *sources], folder)


def run_csharp(folder, *arguments):
    return _answers(run([tool("mono"), "test.exe", *arguments], folder).stdout)


def run_godot(folder, script, tick_rate=60):
    """Godot exits 0 after a parse error, so only what it prints counts."""
    godot = tool("godot3-server")
    shutil.copy(HERE / "godot" / script, folder)
    (folder / "project.godot").write_text(f"config_version=4\n[physics]\ncommon/physics_fps={tick_rate}\n")
    done = run([godot, "--path", ".", "--fixed-fps", tick_rate, "-s", script], folder)
    assert "SCRIPT ERROR" not in done.stderr and "= done" in done.stdout, done.stdout[-2000:] + done.stderr[:4000]
    return _answers(done.stdout)[:-1]


def _answers(output):
    """The words of each line that starts with "= "."""
    return [line.split()[1:] for line in output.splitlines() if line.startswith("= ")]
