"""negbench from Python: what the commands do, with DataFrames for results.

Arguments are named as the command line's options are, and `settings` takes the keys of `--set`.
Bad input raises `negbench.errors.InputError`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from negbench.api.public import *  # noqa: F403
else:
    # On first use, since the commands import this package and most of them need no torch.
    def __getattr__(name: str) -> Any:
        if find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)  # Python goes on to import that module
        return getattr(import_module("negbench.api.public"), name)

    def __dir__() -> list[str]:
        return import_module("negbench.api.public").__all__
