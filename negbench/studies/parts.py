"""The model, sampler and loss of one run, and which of them a setting's key is meant for."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from negbench.core.component import Capability, Component
from negbench.core.overrides import Overrides, scoped
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS, Entry, Registry
from negbench.errors import unknown
from negbench.results.config import RUN_KEYS, Choice

# The model's setting that gives it, if the model has that setting.
_REMEDIES = {
    Capability.DOT_PRODUCTS: ("decoder", "dot"),
    Capability.UNIT_LENGTH: ("unit_length", "true"),
}


@dataclass(frozen=True)
class Part:
    registry: Registry
    name: str
    kind: Any
    entry: Entry  # its own, or that of the built-in part that it subclasses

    @classmethod
    def named(cls, registry: Registry, name: str) -> "Part":
        return cls(registry, name, registry.load(name), registry.ancestor(name))

    @property
    def role(self) -> str:
        return self.registry.role

    @property
    def parent(self) -> Any:
        """The built-in class that it is or subclasses, if any."""
        return self.registry.load(self.entry.name) if self.entry.name else Component

    def own_defaults(self) -> Overrides:
        """What a plug-in has set for itself: its `defaults`, and its parent's settings anew."""
        kind, parent = self.kind, self.parent
        added = (config for config in kind.Config.__mro__ if config not in parent.Config.__mro__)
        declared = {key for config in added for key in inspect.get_annotations(config)}
        anew = {
            f"{self.role}.{key}": field.get_default(call_default_factory=True)
            for key, field in kind.Config.model_fields.items()
            if key in declared and key in parent.Config.model_fields and not field.is_required()
        }
        return anew if kind.defaults is parent.defaults else anew | kind.defaults

    def sized_defaults(self, n_targets: int, n_edges: int) -> Overrides:
        tables = (self.entry.by_targets, n_targets), (self.entry.by_edges, n_edges)
        return {key: _at(size, points) for table, size in tables for key, points in table.items()}

    def offers(self, config: Any) -> list[Capability]:
        """A sampler that draws otherwise than its parent does not inherit the law of its draws."""
        for members in map(vars, self.kind.__mro__):
            if members.keys() & {"offers", "provisions"}:
                break
            if self.registry is SAMPLERS and members.keys() & {"sample", "draw"}:
                return []
        return Capability.checked(self.kind.provisions(config))

    def config(self, settings: Overrides) -> Any:
        return self.kind.Config.parse(self.name, scoped(settings, self.role))

    def choice(self, settings: Overrides) -> Choice:
        return Choice(name=self.name, settings=self.config(settings).model_dump(mode="json"))


def _at(size: int, points: dict[int, int | float]) -> int | float:
    values = list(points.values())
    value = float(np.exp(np.interp(np.log(size), np.log(list(points)), np.log(values))))
    return round(value) if isinstance(values[0], int) else float(f"{value:.3g}")


@dataclass(frozen=True)
class Parts:
    """A reference has only a model, a loop of your own has none, and `own_loss` leaves no loss."""

    model: Part | None
    sampler: Part | None = None
    loss: Part | None = None
    conflict: str | None = None  # why the loss that was asked for cannot be used

    @classmethod
    def named(cls, task: str, model: str | None, sampler: str, loss: str | None) -> "Parts":
        encoder = Part.named(MODELS, model) if model else None
        drawer = Part.named(SAMPLERS, sampler)
        own = drawer.kind.default_loss or drawer.entry.loss
        usual = own if isinstance(own, str) else own.get(task) or TASKS.load(task).default_loss
        criterion = None
        if not drawer.kind.own_loss:
            name = usual if drawer.entry.recipe else loss or usual
            criterion = Part.named(LOSSES, LOSSES.canonical(name))
        fitting = [None, criterion.name, *criterion.entry.refines] if criterion else [None]
        conflict = f"{sampler} brings its own loss and cannot use {loss}"
        return cls(encoder, drawer, criterion, None if loss in fitting else conflict)

    def __iter__(self) -> Iterator[Part]:
        return filter(None, (self.model, self.sampler, self.loss))

    def defaults(self, n_targets: int, n_edges: int) -> list[Overrides]:
        inherited = (layer for part in self for layer in (part.entry.set, part.parent.defaults))
        sized = (part.sized_defaults(n_targets, n_edges) for part in self)
        return [*inherited, *sized, *(part.own_defaults() for part in self)]

    def yielding(self, layer: Overrides) -> Overrides:
        """A layer of negbench's defaults, less what plug-ins have set for themselves."""
        own = {key for part in self for key in self.addressed(part.own_defaults(), inherited=True)}
        return {k: v for k, v in self.addressed(layer, inherited=True).items() if k not in own}

    def merged(self, defaults: Iterable[Overrides], given: Iterable[Overrides]) -> dict[str, Any]:
        layers = [self.addressed(layer, inherited=True) for layer in defaults]
        layers += map(self.addressed, given)
        return {key: value for layer in layers for key, value in layer.items()}

    def addressed(self, layer: Overrides, inherited: bool = False) -> dict[str, Any]:
        """The layer's settings for these parts, under the keys of `RunConfig.flat`.

        In an `inherited` layer, what is meant for a built-in part reaches its subclasses too.
        """
        settings = scoped(layer, "")
        for part in self:
            for key, value in scoped(layer, part.role).items():
                if not self._spares(part, key):
                    settings[f"{self._owner(part, key).role}.{key}"] = value
        for part in self:
            names = [*part.entry.refines, *[part.entry.name] * inherited, part.name]
            for key, value in (item for n in names if n for item in scoped(layer, n).items()):
                # `dns.lr` is the learning rate of the runs with `dns`.
                if key in RUN_KEYS and key not in part.kind.Config.model_fields:
                    settings[key] = value
                else:
                    settings[f"{self._owner(part, key, by_name=True).role}.{key}"] = value
        return settings

    def _spares(self, part: Part, key: str) -> bool:
        """`loss.KEY` is for the grid's losses, so a recipe's own need not have the key."""
        in_recipe = part is self.loss and self.sampler and self.sampler.entry.recipe
        return bool(in_recipe) and key not in part.kind.Config.model_fields

    def _owner(self, part: Part, key: str, by_name: bool = False) -> Part:
        """A recipe answers for the settings of both its halves, and may share its loss's name."""
        if not (self.sampler and self.loss and self.sampler.entry.recipe):
            return part
        if part is not self.sampler and not (by_name and part.name == self.sampler.name):
            return part
        owners = {
            k: half for half in (self.loss, self.sampler) for k in half.kind.Config.model_fields
        }
        if key not in owners:
            raise unknown(f"{part.name} setting", key, owners)
        return owners[key]

    def unmet_needs(
        self, settings: Overrides, offered: Iterable[str], lacker: str
    ) -> Iterator[str]:
        """`offered` is what there is beside these parts."""
        configs = [(part, part.config(settings)) for part in self]
        offered = set(offered)
        for part, config in configs:
            offered |= set(part.offers(config))
            if part is self.model and getattr(config, "unit_length", False):
                offered.add(Capability.UNIT_LENGTH)
        for part, config in configs:
            needs = Capability.checked(part.kind.requirements(config))
            if part is self.loss and part.kind.by_cosine(config):
                needs.append(Capability.DOT_PRODUCTS)
            for need in (need for need in needs if need not in offered):
                yield f"{part.name} needs {need}, which {lacker} lacks{self._remedy(need)}"

    def _remedy(self, need: Capability) -> str:
        if need is Capability.TIMES and self.model:
            return " (data.times=true gives them, where the data has any)"
        key, value = _REMEDIES.get(need, ("", ""))
        has_it = self.model and key in self.model.kind.Config.model_fields
        return f" (model.{key}={value} gives them)" if has_it else ""
