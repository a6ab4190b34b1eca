"""Fall damage, tuned and simulated. The names in `api.py` are public; the modules behind them may change.

They are imported on first use, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from falldamage.api import *  # noqa: F403
else:

    def __getattr__(name):
        api = import_module("falldamage.api")
        if name not in ("__all__", *api.__all__):
            raise AttributeError(f"module 'falldamage' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__():
        return [*globals(), *__getattr__("__all__")]
