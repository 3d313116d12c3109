"""Finds a sampler, loss, model or task by its name. Classes are imported only when needed."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import yaml

from negbench.core import plugins
from negbench.core.component import Capability
from negbench.core.settings import Settings
from negbench.errors import InputError, unknown


class Entry(Settings):
    """One name of catalogue.yaml, which explains the fields."""

    name: str = ""
    code: str = ""
    summary: str = ""
    citation: str = ""
    aliases: list[str] = []
    recipe: bool = False
    loss: str | dict[str, str] = {}
    sampler: str = ""
    refines: list[str] = []
    set: dict[str, Any] = {}
    by_targets: dict[str, dict[int, int | float]] = {}
    by_edges: dict[str, dict[int, int | float]] = {}
    search: dict[str, Any] = {}
    untuned: list[str] = []
    references: list[str] = []
    shortlist: dict[str, list[str]] = {}


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    listed: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("catalogue.yaml").read_bytes())
    return listed


def replayed_names(role: str) -> list[str]:
    return list(_catalogue()["replayed"][role])


@dataclass(frozen=True)
class Registry:
    role: str
    package: str  # also the group of its entry points
    bases: tuple[str, ...] = ()  # the classes in its base.py that users may subclass

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {name: Entry(name=name, **own) for name, own in _catalogue()[self.role].items()}

    @property
    def names(self) -> list[str]:
        installed = plugins.installed(self.package) if self.bases else {}
        return list(dict.fromkeys([*self.entries, *installed]))

    def canonical(self, given: str) -> str:
        if self.bases and plugins.is_file_name(given):
            return given.strip().removeprefix("./")
        name = given.strip().lower()
        if name in self.entries:
            return name
        if name.endswith(".py"):
            raise InputError(f"Name the class as well: {given}:ClassName.")
        meanings = [entry.name for entry in self.entries.values() if name in entry.aliases]
        if len(meanings) > 1:
            raise InputError(
                f"Papers use {name!r} for {' and '.join(meanings)}. Name one of those."
            )
        if not meanings and name not in self.names:
            raise unknown(self.role, given, self.names)
        return meanings[0] if meanings else name

    def load(self, name: str) -> Any:
        name = self.canonical(name)
        if name in self.entries:
            return _loaded(self, name)
        kind: Any = plugins.load(self.package, name)[0]
        bases = tuple(self._class(f"base:{base}") for base in self.bases)
        if not (isinstance(kind, type) and issubclass(kind, bases)):
            raise InputError(f"{name} is not a subclass of negbench.api.{self.bases[0]}.")
        if missing := sorted(getattr(kind, "__abstractmethods__", ())):
            raise InputError(f"{name} has no method {missing[0]!r}.")
        for declared in ("needs", "offers"):
            Capability.checked(getattr(kind, declared))
        return kind

    def plug_in(self, name: str) -> plugins.PlugIn | None:
        return None if name in self.entries else plugins.load(self.package, name)[1]

    def ancestor(self, name: str) -> Entry:
        """The part's own entry, or that of the built-in one that it subclasses, or an empty one."""
        if name in self.entries:
            return self.entries[name]
        by_code = {f"{self.package}.{e.code}": e for e in self.entries.values() if not e.recipe}
        for kind in self.load(name).__mro__:
            if entry := vars(kind).get("entry") or by_code.get(
                f"{kind.__module__}:{kind.__name__}"
            ):
                return entry
        return Entry()

    def _class(self, code: str) -> Any:
        module, _, attribute = code.partition(":")
        return getattr(import_module(f"{self.package}.{module}"), attribute)


@cache
def _loaded(registry: Registry, name: str) -> Any:
    entry = registry.entries[name]
    kind = registry._class(entry.code)
    # A recipe gets a class of its own, so that a subclass of it is the whole recipe too.
    own = {"entry": entry, "__module__": kind.__module__}
    return type(name, (kind,), own) if entry.recipe else kind


SAMPLERS = Registry("sampler", "negbench.samplers", ("Sampler",))
LOSSES = Registry("loss", "negbench.losses", ("Loss",))
MODELS = Registry("model", "negbench.models", ("Model", "Reference"))
TASKS = Registry("task", "negbench.tasks")


def built_in(role: Literal["sampler", "loss", "model"], name: str) -> Any:
    """Its class, to subclass. A subclass starts from the same settings."""
    registries: dict[str, Registry] = {each.role: each for each in (SAMPLERS, LOSSES, MODELS)}
    if role not in registries:
        raise unknown("kind of part", role, registries)
    return registries[role].load(name)
