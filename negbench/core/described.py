"""A built-in part's paper, revision and settings, read from its source.

Importing a part imports torch, which takes seconds. A test holds these readings to the classes.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from negbench.core.files import PACKAGE
from negbench.core.registry import Registry

Found = tuple[str, ast.ClassDef]  # with its module


@dataclass(frozen=True)
class Described:
    citation: str
    revision: int
    settings: dict[str, Any]  # their defaults; one that is no literal stands as its source text


def described(registry: Registry, name: str) -> Described:
    module, _, kind = f"{registry.package}.{registry.entries[name].code}".partition(":")
    members = _members(_lineage(module, kind))
    settings = _members(_lineage(module, f"{kind}.Config"))
    return Described(members.get("citation", ""), members["revision"], settings)


@cache
def _source(module: str) -> ast.Module:
    return ast.parse(PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py").read_bytes())


def _lineage(module: str, name: str) -> list[Found]:
    """The class, and then those of its ancestors that are negbench's."""
    found = next(_definitions(module, name), None)
    bases = [_lineage(found[0], ast.unparse(base)) for base in found[1].bases] if found else []
    return [*filter(None, [found]), *(each for lineage in bases for each in lineage)]


def _definitions(module: str, name: str) -> Iterator[Found]:
    outer, _, name = name.partition("[")[0].rpartition(".")
    scopes: Any = _lineage(module, outer) if outer else [(module, _source(module))]
    for home, scope in scopes:
        for node in scope.body:
            if isinstance(node, ast.ClassDef) and node.name == name:
                yield home, node
            elif isinstance(node, ast.ImportFrom) and str(node.module).startswith("negbench."):
                if name in (alias.name for alias in node.names):
                    yield from _definitions(str(node.module), name)
            elif outer and name in (assigned := _assigned(node)):
                yield from _definitions(home, assigned[name])


def _members(lineage: list[Found]) -> dict[str, Any]:
    nodes = (node for _, kind in reversed(lineage) for node in kind.body)
    members = {name: value for node in nodes for name, value in _assigned(node).items()}
    members.pop("model_config", None)
    return members


def _assigned(node: ast.stmt) -> dict[str, Any]:
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return {}
    name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    try:
        return {name: ast.literal_eval(node.value)}
    except ValueError:
        return {name: ast.unparse(node.value)}
