"""Settings as users give them: dotted keys, from `--set` or a YAML file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from negbench.errors import InputError

Overrides = Mapping[str, Any]
MAX_YAML_BYTES = 2_000_000
MAX_ALIASES = 30
MAX_DEPTH = 20
MAX_VALUES = 100_000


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
    aliases = depth = values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        # Aliases of aliases can make a few lines stand for billions of values.
        self.aliases += self.check_event(yaml.AliasEvent)
        self.depth, self.values = self.depth + 1, self.values + 1
        for count, limit, what in (
            (self.aliases, MAX_ALIASES, "aliases"),
            (self.depth, MAX_DEPTH, "levels of nesting"),
            (self.values, MAX_VALUES, "values"),
        ):
            if count > limit:
                raise yaml.YAMLError(f"it is over the limit of {limit:,} {what}")
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Keys are text, in any letter case."""
        node = super().compose_mapping_node(anchor)
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        for key in (key for key in keys if not key.tag.endswith(":merge")):
            key.tag, key.value = self.DEFAULT_SCALAR_TAG, key.value.strip().lower()
        # PyYAML keeps the last of two equal keys, which would silently drop a block of settings.
        if repeated := _repeated(_key(key.value) for key in keys):
            raise yaml.YAMLError(f"{repeated!r} is given twice")
        return node


def _whole_number(_: _Loader, node: yaml.Node) -> int | str:
    """YAML 1.1 would read 010 as 8, and a label such as 1:10 as 70."""
    return int(node.value) if re.fullmatch(r"[-+]?[\d_]+", node.value) else str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _repeated(keys: Iterable[str]) -> str | None:
    return next((key for key, count in Counter(keys).items() if count > 1), None)


def read_yaml(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        content = file.read(MAX_YAML_BYTES + 1)
    if len(content) > MAX_YAML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES:,} bytes.")
    try:
        # Text copied from a web page is indented with no-break spaces.
        document = yaml.load(content.replace("\xa0".encode(), b" "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line} is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path} must hold lines of 'key: value'.")
    return document


def flattened(path: Path, block: dict[Any, Any]) -> dict[str, Any]:
    """`model: {dim: 8}` becomes `model.dim: 8`."""
    settings = list(_flatten(path, block))
    if repeated := _repeated(key for key, _ in settings):
        raise InputError(f"{path}: {repeated} is given twice.")
    return dict(settings)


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
