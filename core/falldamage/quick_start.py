"""Work that our libraries do at start-up, and that we do not need.

Only the command and the editor skip it. A program that imports `falldamage` may want it for itself.
"""

import os
import sys
import warnings


def skip_unused_setup() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # pydantic would search every installed package
    # Beautiful Soup only decodes text for us. Its optional CSS library would add a third to a short command.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package is not installed")
