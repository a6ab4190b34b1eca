"""Runs each bench_*.py in a process of its own, or only the named ones. Exits 1 if a ratio is past its limit."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
known = [path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))]
names = sys.argv[1:] or known
if not set(names) <= set(known):
    sys.exit(f"The benchmarks are: {', '.join(known)}.")
if len(names) > 1:
    sys.exit(max(subprocess.run([sys.executable, "-m", "benchmarks", name], check=False).returncode for name in names))
missed = False
for result in importlib.import_module(f"benchmarks.bench_{names[0]}").run():
    print(result, flush=True)
    missed |= not getattr(result, "holds", True)
sys.exit(int(missed))
