"""A fingerprint of the code that one run uses, which is part of its id."""

from functools import cache
from importlib.metadata import version

from negbench.core.files import PACKAGE, digest, digest_files
from negbench.core.imports import COMPUTING, source_digest
from negbench.core.plugins import PlugIn
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS, Registry
from negbench.results.config import RunConfig


def parts_of(config: RunConfig) -> list[tuple[Registry, str]]:
    parts = [(MODELS, config.model.name)]
    if config.sampler and config.loss:
        name, kind = config.sampler.name, SAMPLERS.load(config.sampler.name)
        inner = kind.inner_samplers(kind.Config.parse(name, config.sampler.settings))
        parts += [(SAMPLERS, sampler) for sampler in (name, *inner)]
        parts += [] if kind.own_loss else [(LOSSES, config.loss.name)]
    return parts


def _all(task: str, config: RunConfig) -> list[tuple[Registry, str]]:
    """That has a say in a run's record."""
    return [(TASKS, task), (MODELS, TASKS.load(task).floor), *parts_of(config)]


def plug_ins_of(config: RunConfig) -> dict[str, PlugIn]:
    return {name: found for registry, name in parts_of(config) if (found := registry.plug_in(name))}


def revisions_of(task: str, config: RunConfig) -> dict[str, int]:
    return {
        f"{registry.role} {name}": registry.load(name).revision
        for registry, name in _all(task, config)
    }


@cache
def _all_that_computes() -> str:
    return digest_files(sorted(f for layer in COMPUTING for f in (PACKAGE / layer).rglob("*.py")))


def code_digest(task: str, config: RunConfig) -> str:
    plug_ins = plug_ins_of(config).values()
    if plug_ins:  # which may use any part of negbench
        own = _all_that_computes()
    else:
        modules = {registry.load(name).__module__ for registry, name in _all(task, config)}
        own = source_digest("negbench.training.runner", *sorted(modules))
    # Without the build, such as +cpu, so that a laptop can drive a cluster of GPUs.
    torch = version("torch").partition("+")[0]
    return digest([own, torch, *(plug_in.fingerprint for plug_in in plug_ins)])
