"""The grid of a `train` or `tune` command, as a study."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from negbench.core.registry import LOSSES, MODELS, SAMPLERS, Registry
from negbench.studies.study import DatasetEntry, Entry, SamplerEntry, Study


def grid_study(
    datasets: Sequence[str],
    data: Mapping[str, Any],
    models: Sequence[str],
    samplers: Sequence[str],
    losses: Sequence[str],
    seeds: int | Sequence[int],
    splits: int,
) -> Study:
    """An empty list of names means the task's default."""
    chosen: Sequence[str | None] = _distinct(LOSSES, losses) or (None,)
    names = _distinct(SAMPLERS, samplers) or ([""] if losses else [])
    fields = {
        "datasets": [DatasetEntry(name=name, **data) for name in dict.fromkeys(datasets)],
        "models": [Entry(name=name) for name in _distinct(MODELS, models)],
        "samplers": [
            SamplerEntry(
                name=name, loss=loss, label=f"{name} {loss}".strip() if len(chosen) > 1 else None
            )
            for name, loss in product(names, chosen)
        ],
        "seeds": seeds if isinstance(seeds, int) else list(seeds),
        "splits": splits,
    }
    return Study.parse("grid", fields)


def _distinct(registry: Registry, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(registry.canonical, names)))
