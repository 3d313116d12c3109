"""The model, sampler and loss of one run, and which of them a setting's key is meant for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from negbench.core.component import Capability
from negbench.core.overrides import Overrides, scoped
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS, Entry, Registry
from negbench.errors import unknown
from negbench.results.config import Choice, Training

_REMEDIES = {
    Capability.DOT_PRODUCTS: " (model.decoder=dot gives them)",
    Capability.UNIT_LENGTH: " (model.unit_length=true gives them)",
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

    def config(self, settings: Overrides) -> Any:
        return self.kind.Config.parse(self.name, scoped(settings, self.role))

    def choice(self, settings: Overrides) -> Choice:
        return Choice(name=self.name, settings=self.config(settings).model_dump(mode="json"))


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

    def own_defaults(self) -> list[Overrides]:
        return [layer for part in self for layer in (part.entry.set, part.kind.defaults)]

    def set_by_subclasses(self) -> set[str]:
        """The keys for which a plug-in has another default than the part that it subclasses."""
        keys: set[str] = set()
        for part in (part for part in self if part.entry.name not in ("", part.name)):
            parent = part.registry.load(part.entry.name)
            theirs = parent.Config.model_fields
            for key, field in part.kind.Config.model_fields.items():
                if key in theirs and field.default != theirs[key].default:
                    keys.add(f"{part.role}.{key}")
            if part.kind.defaults is not parent.defaults:
                keys |= set(self.addressed(part.kind.defaults, inherited=True))
        return keys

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
                settings[f"{self._owner(part, key).role}.{key}"] = value
        for part in self:
            names = [*part.entry.refines, *[part.entry.name] * inherited, part.name]
            for key, value in (item for n in names if n for item in scoped(layer, n).items()):
                # `dns.lr` is the learning rate of the runs with `dns`.
                if key in Training.model_fields and key not in part.kind.Config.model_fields:
                    settings[key] = value
                else:
                    settings[f"{self._owner(part, key, by_name=True).role}.{key}"] = value
        return settings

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
            offered |= set(Capability.checked(part.kind.provisions(config)))
            if part is self.model and getattr(config, "unit_length", False):
                offered.add(Capability.UNIT_LENGTH)
        for part, config in configs:
            needs = Capability.checked(part.kind.requirements(config))
            if part is self.loss and part.kind.by_cosine(config):
                needs.append(Capability.DOT_PRODUCTS)
            for need in (need for need in needs if need not in offered):
                yield f"{part.name} needs {need}, which {lacker} lacks{_REMEDIES.get(need, '')}"
