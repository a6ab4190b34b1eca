"""Where the bundled editor starts."""

import os
import sys
from multiprocessing import freeze_support

from falldamage_editor.app import main

if sys.platform == "linux":
    # PyInstaller points this at our libraries, which would break a browser or a package manager that we start.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that our workers point it there again for themselves

freeze_support()  # a bundle has only itself to start as a worker, which then never returns from here
main()
