"""Settings as users give them: dotted keys, from `--set` or a YAML file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from negbench.errors import InputError

Overrides = Mapping[str, Any]
MAX_YAML_BYTES = 2_000_000
MAX_ALIASES = 30


def _key(text: str) -> str:
    """`batch-size` is `batch_size`; the hyphen of a scope such as `in-batch` stays."""
    scope, dot, setting = text.strip().lower().rpartition(".")
    return scope + dot + setting.replace("-", "_")


def normalised(overrides: Overrides) -> dict[str, Any]:
    return {_key(key): value for key, value in overrides.items()}


def from_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Values stay text, and each setting's type converts its own."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as model.dim=32, not {assignment!r}.")
        overrides[_key(key)] = None if value.strip().lower() in ("none", "null") else value.strip()
    return overrides


class _Loader(yaml.SafeLoader):
    aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        # Aliases of aliases can make a few lines stand for billions of values.
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.aliases > MAX_ALIASES:
            raise yaml.YAMLError(f"it has over {MAX_ALIASES} aliases")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML keeps the last of two equal keys, which would silently drop a block of settings.
        keys = [str(key.value) for key, _ in node.value]
        if len(set(keys)) < len(keys):
            raise yaml.YAMLError(f"{max(keys, key=keys.count)!r} is given twice")
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES:,} bytes.")
    try:
        document = yaml.load(path.read_bytes(), _Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path} must hold lines of 'key: value'.")
    return document


def flattened(path: Path, block: dict[Any, Any]) -> dict[str, Any]:
    """`model: {dim: 8}` becomes `model.dim: 8`."""
    return dict(_flatten(path, block))


def _flatten(path: Path, block: dict[Any, Any], scope: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in block.items():
        if isinstance(value, dict) and not scope:
            yield from _flatten(path, value, f"{key}.")
        elif isinstance(value, dict | list | set):
            raise InputError(f"{path}: {scope}{key} must be a single value.")
        else:
            yield _key(f"{scope}{key}"), value


def scoped(overrides: Overrides, scope: str) -> dict[str, Any]:
    """The settings under `scope`, without it. The empty scope holds the training settings."""
    if not scope:
        return {key: value for key, value in overrides.items() if "." not in key}
    prefix = f"{scope.lower()}."
    return {key[len(prefix) :]: value for key, value in overrides.items() if key.startswith(prefix)}
