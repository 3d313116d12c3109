"""Which of negbench's files a module runs on. Caches and run ids are keyed by their content."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from negbench.core.files import PACKAGE, digest_files

# The layers that compute a run's numbers. A test holds their imports to this one spelling.
COMPUTING = ("training", "tasks", "samplers", "losses", "models", "kernels")
_IMPORT = re.compile(rf"^ *from (negbench\.(?:{'|'.join(COMPUTING)})[\w.]*) import", re.MULTILINE)


def files_behind(modules: Iterable[str]) -> list[Path]:
    """Of these modules, and of all that they import from those layers."""
    found, pending = set(), set(modules)
    while pending:
        found |= pending
        pending = {name for module in pending for name in _imported_by(module)} - found
    return [_file_of(module) for module in sorted(found)]


@cache
def source_digest(*modules: str) -> str:
    return digest_files(files_behind(modules))


def _file_of(module: str) -> Path:
    path = PACKAGE.parent.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _imported_by(module: str) -> list[str]:
    return _IMPORT.findall(_file_of(module).read_text(encoding="utf-8"))
