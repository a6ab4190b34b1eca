"""Work that our libraries do at start-up, and that we do not need.

Only the command and the editor skip it. A program that imports `falldamage` may want it for itself.
"""

import os


def skip_unused_setup() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # pydantic would search every installed package
