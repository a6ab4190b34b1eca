"""The Fall Damage Editor window. It shows and edits; every number comes from the `falldamage` library."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # pyqtgraph would pick PyQt where both are installed
