"""The kinds of evaluation negatives. They belong to the split: made on first use, then stored.

`uniform-pairs`, `uniform` and `feature-similarity` give one pair for each held-out edge, never an
edge of any part, and all of a part's edges are ranked against that one set.
"""

import time
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from negbench.core.progress import progress_bar
from negbench.core.tensors import read_tensors, write_tensors
from negbench.data.dataset import PARTS
from negbench.data.splits.graphs import distinct_non_edges
from negbench.data.splits.split import Split, folder_of
from negbench.errors import DamagedError, InputError, unknown
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.kernels.sampling.similar_draws import draw_similar
from negbench.kernels.sparse.proximity import FeatureCosine
from negbench.tasks.link.heart import heart_candidates

KINDS = ("uniform-pairs", "uniform", "feature-similarity", "heart")
NEGATIVES_FORMAT = 1
SECONDS_BETWEEN_SAVES = 10.0  # of HeaRT's unfinished lists
HELD_OUT = ("valid", "test")
POOL_SIZES = {"valid": 20_000, "test": 100_000}


def evaluation_negatives(split: Split, kind: str) -> dict[str, Tensor]:
    """By part: pairs (n, 2), or for `heart` each end's candidates."""
    if kind == split.options["negatives"]:
        return {part: torch.tensor(split.arrays[f"{part}_negatives"]) for part in HELD_OUT}
    if kind not in KINDS:
        raise unknown("kind of negatives", kind, KINDS)
    path = folder_of(split.id) / f"negatives-{kind}.v{NEGATIVES_FORMAT}.safetensors"
    try:
        return read_tensors(path)[0]
    except DamagedError:
        negatives = _make(split, kind, unfinished := path.with_suffix(".unfinished"))
    write_tensors(path, negatives)
    unfinished.unlink(missing_ok=True)
    return negatives


def pool_sizes(split: Split) -> dict[str, int]:
    """A tiny graph shares out all of its non-edges, in the same proportions."""
    n_nodes, wanted = len(split.ids), sum(POOL_SIZES.values())
    existing = n_nodes * (n_nodes - 1) // 2 - sum(len(split.arrays[part]) for part in PARTS)
    count = min(existing, wanted)
    valid = count * POOL_SIZES["valid"] // wanted
    return {"valid": valid, "test": count - valid}


def pools(split: Split) -> dict[str, Tensor]:
    """The non-edges (n, 2) behind expected Hits@K. Drawing them is too quick to store them."""
    # The split's id would let the test edges reshuffle validation's pool.
    random = np.random.default_rng(zlib.crc32(split.arrays["train"].tobytes()))
    edges, sizes = np.concatenate([split.arrays[part] for part in PARTS]), pool_sizes(split)
    pairs = torch.tensor(distinct_non_edges(edges, len(split.ids), sum(sizes.values()), random))
    return dict(zip(sizes, pairs.split(list(sizes.values())), strict=True))


def _make(split: Split, kind: str, unfinished: Path) -> dict[str, Tensor]:
    """Always on the CPU and seeded by the split, so that every machine makes the same ones."""
    seed = int(split.id, 16)
    generator = torch.Generator().manual_seed(seed)
    parts = {part: torch.tensor(split.arrays[part]) for part in PARTS}
    features = torch.tensor(split.arrays["features"]) if "features" in split.arrays else None
    training = Graph(parts["train"], len(split.ids), features=features)
    whole = training.with_edges(parts["valid"], parts["test"])

    if kind == "heart":
        return _heart(training, parts, split.options["valid_edges_at_test"], generator, unfinished)
    if kind == "uniform-pairs":
        counts = [len(parts[part]) for part in HELD_OUT]
        random = np.random.default_rng(seed)
        pairs = distinct_non_edges(whole.edges.numpy(), whole.n_nodes, sum(counts), random)
        return dict(
            zip(HELD_OUT, map(Tensor.clone, torch.tensor(pairs).split(counts)), strict=True)
        )
    return {part: _per_anchor(whole, parts[part], kind, generator) for part in HELD_OUT}


def _heart(
    training: Graph,
    parts: dict[str, Tensor],
    valid_at_test: bool,
    generator: torch.Generator,
    unfinished: Path,
) -> dict[str, Tensor]:
    with_valid = training.with_edges(parts["valid"])
    known = {"valid": training, "test": with_valid}
    scored = {"valid": training, "test": with_valid if valid_at_test else training}
    if training.adjacency.contains(*parts["test"].T).any():
        # HeaRT's protocol for ogbl-collab. A positive may renew an old edge, so a negative may too.
        known = dict.fromkeys(HELD_OUT, replace(training, edges=training.edges[:0]))
        scored = {
            part: replace(graph, features=None)
            for part, graph in (("valid", training), ("test", with_valid))
        }
    rows: dict[str, list[Tensor]] = {part: [] for part in HELD_OUT}
    with suppress(DamagedError):
        saved = read_tensors(unfinished)[0]
        generator.set_state(saved.pop("generator").clone())
        rows |= {part: [found] for part, found in saved.items()}

    def joined() -> dict[str, Tensor]:
        return {part: torch.cat(found) for part, found in rows.items() if found}

    due = time.monotonic() + SECONDS_BETWEEN_SAVES
    for part in HELD_OUT:
        ends, done = parts[part].unique(), sum(map(len, rows[part]))
        if done == len(ends):
            continue
        with progress_bar("HeaRT negatives", len(ends)) as update:
            for block in heart_candidates(scored[part], known[part], ends[done:], generator):
                rows[part].append(block)
                update(done := done + len(block), f"{done:,} of {len(ends):,} nodes")
                if time.monotonic() >= due:
                    write_tensors(unfinished, joined() | {"generator": generator.get_state()})
                    due = time.monotonic() + SECONDS_BETWEEN_SAVES
    return joined()


def _per_anchor(whole: Graph, edges: Tensor, kind: str, generator: torch.Generator) -> Tensor:
    anchors = edges.gather(1, torch.randint(2, (len(edges), 1), generator=generator))[:, 0]
    if kind == "uniform":
        targets, valid = NonNeighbours(whole).draw(anchors, 1, generator)
    elif whole.features is None:
        raise InputError("feature-similarity negatives need features, and this graph has none.")
    else:
        targets, valid = draw_similar(whole, anchors, 1, FeatureCosine(whole.features), generator)
    return torch.column_stack([anchors, targets])[valid[:, 0]]
