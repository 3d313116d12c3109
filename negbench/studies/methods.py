"""A METHOD of `compare`: a sampler, a recipe, a loss, or SAMPLER+LOSS."""

from collections.abc import Iterable
from contextlib import suppress

from negbench.core import plugins
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.errors import InputError, unknown
from negbench.losses.base import Loss
from negbench.studies.study import SamplerEntry


def method_row(method: str, task: str, known: Iterable[SamplerEntry] = ()) -> SamplerEntry:
    """A loss alone goes with its sampler among the `known` rows, or else with the task's."""
    sampler, loss = _halves(method.strip())
    if not sampler:
        assert loss
        usual = LOSSES.ancestor(loss).sampler or TASKS.load(task).default_sampler
        sampler = next((row.name for row in known if row.loss == loss), usual)
    return SamplerEntry(name=sampler, loss=loss, label=f"{sampler}+{loss}" if loss else None)


def _halves(method: str) -> tuple[str | None, str | None]:
    # A path may have a + of its own, so the first half has to be a whole name.
    for place in (index for index, character in enumerate(method) if character == "+"):
        first = method[:place]
        if plugins.is_file_name(first) or not plugins.is_file_name(method):
            return SAMPLERS.canonical(first), LOSSES.canonical(method[place + 1 :])
        with suppress(InputError):
            first = SAMPLERS.canonical(first)
            return first, LOSSES.canonical(method[place + 1 :])
    if plugins.is_file_name(method):
        name = SAMPLERS.canonical(method)
        kind = plugins.load(SAMPLERS.package, name)[0]
        return (None, name) if isinstance(kind, type) and issubclass(kind, Loss) else (name, None)
    name, aliases = method.lower(), [a for e in SAMPLERS.entries.values() for a in e.aliases]
    if name in (*SAMPLERS.names, *aliases) or name.endswith(".py"):
        return SAMPLERS.canonical(method), None
    if name in LOSSES.names:
        return None, name
    if name in MODELS.names:
        raise InputError(f"{name} is a model: give it as --model. References are compared anyway.")
    raise unknown("method", method, {*SAMPLERS.names, *LOSSES.names})
