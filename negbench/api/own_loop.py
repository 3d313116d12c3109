"""Samplers for a training loop of your own."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.overrides import normalised
from negbench.core.registry import LOSSES, SAMPLERS
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.kernels.histories import Histories
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.samplers.base import Sampler
from negbench.studies.parts import Parts
from negbench.training.assembly import build_sampler
from negbench.training.rescore import task_of

# What the caller's model offers is not known here, and is taken on trust.
_NOT_OFFERED = {Capability.LOG_PROBABILITIES, Capability.NO_NEGATIVES}


def make_sampler(
    name: str | None = None,
    pairs: Tensor | None = None,
    n_nodes: int | None = None,
    *,
    dim: int | None = None,
    n_users: int | None = None,
    features: Tensor | None = None,
    times: Tensor | None = None,
    loss: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    run: str | None = None,
    runs: str | Path = "runs",
    device: str | torch.device = "cpu",
) -> Sampler:
    """A sampler with its loss, for your own training loop, on the device of `pairs`.

    `pairs` (n, 2) are the training edges, in either direction or both. With users and items, the
    users are nodes 0 to `n_users - 1` and the items follow. `dim` is your embeddings' width.
    `features` have a row for each node, or for each item alone, and `times` one for each pair.

    In place of `name` and `loss`, `run` gives those of a stored run with all their settings, and
    its `dim`. Without `pairs`, the sampler then has that run's training pairs, on `device`.
    """
    if (name is None) == (run is None) or (run and loss):
        raise InputError("Give a sampler's name, and perhaps a loss, or else run=ID.")
    record = None if run is None else RunStore(Path(runs)).find(run).read()
    ids: list[str] = []
    if record and all(own is None for own in (pairs, n_nodes, n_users, features, times)):
        graph, ids = _graph_of_run(record, torch.device(device))
    elif pairs is None or n_nodes is None:
        raise InputError("Give your training pairs and n_nodes.")
    else:
        graph = _graph(pairs, n_nodes, n_users, features, times)

    parts, stored = _parts_of_run(record) if record else (_parts(graph, str(name), loss), {})
    assert parts.sampler
    if not (width := dim or stored.get("model.dim")):
        raise InputError("Give dim, the width of your embeddings.")
    defaults = parts.defaults(graph.n_targets, len(graph.edges))
    merged = parts.merged(defaults, [stored, _checked(settings or {}, parts)])
    unmet = parts.unmet_needs(merged, _offered(graph), "this call")
    if obstacle := parts.conflict or next(unmet, None):
        raise InputError(f"{obstacle}.")
    generator = torch.Generator(graph.device).manual_seed(seed)
    criterion = parts.loss.choice(merged) if parts.loss else None
    built = build_sampler(parts.sampler.choice(merged), criterion, graph, width, generator)
    built.unit_length, built.ids = stored.get("model.unit_length", False), ids
    return built


def _parts(graph: Graph, name: str, loss: str | None) -> Parts:
    task = "recommend" if graph.bipartite else "link"
    return Parts.named(task, None, SAMPLERS.canonical(name), loss and LOSSES.canonical(loss))


def _parts_of_run(record: Record) -> tuple[Parts, dict[str, Any]]:
    if not record.sampler:
        raise InputError(f"Run {record.id} is of {record.model}, which has no sampler.")
    parts = Parts.named(record.data.task, None, record.sampler, record.loss)
    # A sampler that brings its loss may have lent it its name.
    return replace(parts, conflict=None), record.config.flat()


def _checked(settings: Mapping[str, Any], parts: Parts) -> Mapping[str, Any]:
    assert parts.sampler
    overrides, roles = normalised(settings), tuple(f"{part.role}." for part in parts)
    if stray := [key for key in overrides if not key.startswith(roles)]:
        raise InputError(f"Write {stray[0]!r} as {' or '.join(f'{role}KEY' for role in roles)}.")
    if unread := [key for key in overrides if not parts.addressed({key: None})]:
        raise InputError(f"{parts.sampler.name} has no setting {unread[0]}.")
    return overrides


def _offered(graph: Graph) -> set[Capability]:
    given = {
        Capability.FEATURES: graph.item_features
        if isinstance(graph, Histories)
        else graph.features,
        Capability.TIMES: graph.times,
        Capability.PROPENSITIES: graph.propensity,
    }
    return set(Capability) - _NOT_OFFERED - {name for name, part in given.items() if part is None}


def _graph_of_run(record: Record, device: torch.device) -> tuple[Graph, list[str]]:
    """With each node's id. A history goes by its user's."""
    task = task_of(record, device)
    graph, ids = task.graph, task.split.ids
    if isinstance(graph, Histories):
        ids = [ids[user] for user in graph.users.tolist()] + ids[graph.n_users :]
    return graph, ids


def _graph(
    pairs: Tensor, n_nodes: int, n_users: int | None, features: Tensor | None, times: Tensor | None
) -> Graph:
    _check_pairs(pairs, n_nodes, n_users)
    if times is not None and times.shape != (len(pairs),):
        raise InputError("times must have one number for each of the pairs.")
    times = None if times is None else times.to(pairs.device, torch.float64)
    graph = Graph(pairs.long(), n_nodes, n_users or 0, times=times).with_edges()
    if features is None:
        return graph
    if features.ndim != 2 or len(features) not in (n_nodes, graph.n_targets):
        raise InputError("features must have a row for each node, or for each item.")
    features = features.to(pairs.device, torch.float32)
    whole = len(features) == n_nodes
    return replace(graph, features=features) if whole else graph.with_item_features(features)


def _check_pairs(pairs: Tensor, n_nodes: int, n_users: int | None) -> None:
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs) or pairs.is_floating_point():
        raise InputError("pairs must be node numbers of shape (n, 2); transpose PyG's edge_index.")
    if pairs.min() < 0 or pairs.max() >= n_nodes:
        raise InputError(f"pairs must hold node numbers from 0 to {n_nodes - 1}.")
    if n_users and ((pairs < n_users).sum(1) != 1).any():
        raise InputError(
            "Each pair needs one user and one item. Add n_users to the items' numbers."
        )
    if n_users is None and not torch.isin(pairs.amin(1), pairs.amax(1)).any():
        raise InputError(
            "These pairs join two separate sets of nodes, as users and items do, and without "
            "n_users the users would be drawn as negatives too. Number the users first and pass "
            "n_users, or pass n_users=0 for a plain graph."
        )
