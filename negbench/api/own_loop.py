"""Samplers for a training loop of your own."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from negbench.core.overrides import normalised, scoped
from negbench.core.registry import LOSSES, SAMPLERS
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.samplers.base import Context, Sampler
from negbench.studies.configs import loss_name


def make_sampler(
    name: str,
    pairs: Tensor,
    n_nodes: int,
    *,
    dim: int,
    n_users: int = 0,
    features: Tensor | None = None,
    loss: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Sampler:
    """A sampler for your own training loop, on the device of `pairs`.

    `pairs` (n, 2) are the training edges, in either direction or both. With users and items, the
    users are nodes 0 to `n_users - 1` and the items follow. `dim` is your embeddings' width.
    """
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs) or pairs.is_floating_point():
        raise InputError("pairs must be node numbers of shape (n, 2); transpose PyG's edge_index.")
    if pairs.min() < 0 or pairs.max() >= n_nodes:
        raise InputError(f"pairs must hold node numbers from 0 to {n_nodes - 1}.")
    if n_users and ((pairs < n_users).sum(1) != 1).any():
        raise InputError(
            "Each pair needs one user and one item. Add n_users to the items' numbers."
        )
    graph = Graph(pairs.long(), n_nodes, n_users, features).with_edges()

    name, overrides = SAMPLERS.canonical(name), normalised(settings or {})
    if stray := [key for key in overrides if not key.startswith(("sampler.", "loss."))]:
        raise InputError(f"Write {stray[0]!r} as sampler.KEY or loss.KEY.")
    kind, criterion = SAMPLERS.load(name), None
    config = kind.Config.parse(name, scoped(overrides, "sampler"))
    if not kind.own_loss:
        loss = LOSSES.canonical(loss_name(name, loss, "recommend" if n_users else "link"))
        values = scoped(kind.defaults, loss) | scoped(overrides, "loss")
        criterion = LOSSES.load(loss)(LOSSES.load(loss).Config.parse(loss, values))
    elif loss or scoped(overrides, "loss"):
        raise InputError(f"{name} brings its own loss.")
    lacking = {"known propensities", *(["features"] if features is None else [])}
    if missing := lacking.intersection(kind.requirements(config)):
        raise InputError(f"{name} needs {missing.pop()}.")
    generator = torch.Generator(pairs.device).manual_seed(seed)
    sampler: Sampler = kind(config, Context(graph, generator, criterion, dim))
    return sampler.to(pairs.device)
