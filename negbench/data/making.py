"""Choosing the kind of split for a dataset, and making it."""

from collections import Counter
from typing import Any

import numpy as np

from negbench.data.dataset import PARTS, Array, Dataset, keys_of
from negbench.data.request import DataRequest, GraphSettings, HistorySettings, PairSettings
from negbench.data.simulator import Simulation, exposure_free_pairs
from negbench.data.sources import Source
from negbench.data.splits.graphs import distinct_non_edges, keep_largest_component
from negbench.data.splits.histories import given_parts, history_split
from negbench.data.splits.k_core import keep_core
from negbench.data.splits.moments import spelt
from negbench.data.splits.nodes import node_split
from negbench.data.splits.split import Split
from negbench.data.splits.splitting import (
    SPLITTERS,
    TEST,
    TRAIN,
    VALID,
    at_dates,
    times_of,
    times_of_parts,
)
from negbench.errors import InputError

_DEFAULT_RATIOS = {"link": (0.7, 0.1, 0.2), "node": (0.1, 0.1, 0.8)}
FEWEST_TEMPORAL_USERS = 200
_BY_USER = ("leave-one-out", "per-user")


def make_split(
    dataset: Dataset, request: DataRequest, source: Source
) -> tuple[Split, dict[str, Any], list[str]]:
    """The split, its protocol, and remarks on how it came about."""
    published = dataset.node_parts if source.task == "node" else dataset.parts
    kind, remarks = _kind(dataset, request, source, published is not None)
    in_order = source.task == "next-item"
    given = kind == "published" and published is not None and (in_order or VALID in published)
    uses_ratios = not given and kind != "leave-one-out" and len(request.cut or ()) < 2
    if request.ratios and not uses_ratios:
        raise InputError(
            f"--ratios has no effect on this {kind} split. Leave it out, or add --split "
            f"{'temporal' if in_order else 'random'}."
        )
    ratios = request.ratios or source.ratios or _DEFAULT_RATIOS.get(source.task, (0.8, 0.1, 0.1))
    protocol: dict[str, Any] = {"split": kind, "ratios": list(ratios) if uses_ratios else None}
    if source.task == "node":
        return node_split(source.name, dataset, kind, ratios, request.split_seed), protocol, remarks

    if request.min_interactions:
        # Where the parts are fixed beforehand, held-out pairs have no say in who is trained on.
        fixed = at_dates(dataset, request.cut, ratios) if request.cut else published
        counted = (
            fixed == TRAIN if fixed is not None and (request.cut or kind == "published") else ...
        )
        keep_core(dataset, request.min_interactions, dataset.pairs[counted])
    if isinstance(source.settings, GraphSettings):
        _prepare_graph(dataset, source.name, source.settings, kind)

    random = np.random.default_rng(request.split_seed)
    if request.cut:
        assigned = at_dates(dataset, request.cut, ratios)
    elif in_order and given:
        assigned = given_parts(dataset, random)
    else:
        assigned = SPLITTERS[kind](dataset, ratios, random)
    chosen_here = kind == "temporal" and not request.split and not request.cut
    if (
        chosen_here
        and dataset.n_users
        and (users := _tested_users(dataset, assigned)) < FEWEST_TEMPORAL_USERS
    ):
        kind = protocol["split"] = "per-user"
        assigned = SPLITTERS[kind](dataset, ratios, np.random.default_rng(request.split_seed))
        remarks.append(f"one date for all (--split temporal) would test {users:,} users")
    if kind in _BY_USER:
        protocol["order"] = "random" if dataset.times is None else "time"
        remarks += ["in random order, as there are no times"] * (dataset.times is None)
    if kind == "temporal":
        remarks += _dates(dataset, assigned)

    parts = {part: dataset.pairs.compress(assigned == index, 0) for index, part in enumerate(PARTS)}
    if dataset.account:
        remarks += _unseen(dataset, parts)
    if isinstance(source.settings, HistorySettings):
        return history_split(dataset, assigned, source.settings, random, remarks), protocol, remarks
    if isinstance(source.settings, PairSettings) and source.settings.times:
        parts |= times_of_parts(times_of(dataset), assigned)
    if isinstance(source.settings, GraphSettings):
        return _graph_split(source, dataset, parts, kind, random, remarks), protocol, remarks
    return _user_item_split(source, dataset, parts), protocol, remarks


def _kind(
    dataset: Dataset, request: DataRequest, source: Source, has_parts: bool
) -> tuple[str, list[str]]:
    if source.task == "next-item":
        times_of(dataset)
        if request.split == "random":
            raise InputError(
                "--split random would show the next-item task its future. Leave it out."
            )
    if request.cut:
        if request.split not in (None, "temporal"):
            raise InputError(f"--cut makes a temporal split. Leave out --split {request.split}.")
        return "temporal", []
    if kind := request.split or source.split or ("published" if has_parts else None):
        timed = dataset.account and "time" in dataset.account.columns and source.task != "node"
        return kind, ["times are ignored, so training sees the future"] * bool(
            timed and kind == "random"
        )
    if source.task == "next-item":
        return "leave-one-out", []
    if dataset.times is None or not len(dataset.times):
        return "random", [] if source.task == "node" else ["there are no times"]
    if dataset.times.min() == dataset.times.max():
        return "random", ["all times are equal"]
    return "temporal", []


def _among(dataset: Dataset, nodes: Array) -> Array:
    """For each node of the dataset, whether it is one of these."""
    return np.bincount(nodes, minlength=len(dataset.ids)) > 0


def _tested_users(dataset: Dataset, assigned: Array) -> int:
    users = dataset.pairs[:, 0]
    return int(
        (_among(dataset, users[assigned == TRAIN]) & _among(dataset, users[assigned == TEST])).sum()
    )


def _dates(dataset: Dataset, assigned: Array) -> list[str]:
    if dataset.times is None or TEST not in assigned or TRAIN not in assigned:
        return []
    first = dataset.times[assigned == TEST].min()
    tied = int(((dataset.times == first) & (assigned == TRAIN)).sum())
    return [f"test from {spelt(first)}", *[f"{tied:,} training pairs share that time"] * bool(tied)]


def _unseen(dataset: Dataset, parts: dict[str, Array]) -> list[str]:
    """Where items are short-lived, as news is, a split by time leaves little that can be learnt."""
    trained = _among(dataset, parts["train"].ravel())[parts["test"]]
    unseen = ~trained[trained[:, 0], 1] if dataset.n_users else ~trained.all(1)
    if not unseen.size or unseen.mean() < 0.25:
        return []
    what = "an item" if dataset.n_users else "a node"
    return [f"{unseen.mean():.0%} of the test pairs have {what} with no training pair"]


def _user_item_split(source: Source, dataset: Dataset, parts: dict[str, Array]) -> Split:
    n_nodes = len(dataset.ids)
    if isinstance(source.settings, Simulation) and source.settings.test == "exposure-free":
        shown = exposure_free_pairs(source.settings, dataset.arrays)
        seen = keys_of(np.concatenate([parts["train"], parts["valid"]]), n_nodes)
        parts["test"] = shown[~np.isin(keys_of(shown, n_nodes), seen)]
    # No model here can rank for a user whom it has never seen. Cold items stay, as misses.
    trained = _among(dataset, parts["train"][:, 0])
    for part in ("valid", "test"):
        cold = ~trained[parts[part][:, 0]]
        dataset.dropped += Counter({"held out, of a user with no training pair": int(cold.sum())})
        parts |= {name: parts[name][~cold] for name in (part, f"{part}_times") if name in parts}
    return Split(source.task, dataset.ids, dataset.n_users, parts | dataset.carried())


def _prepare_graph(dataset: Dataset, name: str, settings: GraphSettings, kind: str) -> None:
    if kind in _BY_USER:
        raise InputError(f"{kind} is for users and items. Split a graph at random or in time.")
    if settings.largest_component:
        if kind == "published" and "test" in dataset.official:
            raise InputError(f"{name}'s official split is whole. Add --split random.")
        keep_largest_component(dataset)


def _graph_split(
    source: Source,
    dataset: Dataset,
    parts: dict[str, Array],
    kind: str,
    random: np.random.Generator,
    remarks: list[str],
) -> Split:
    options, official = source.settings.model_dump(), dataset.official
    if kind == "published" and "test" in official:
        # A leaderboard's held-out pairs stay as they are, even where they renew an old link.
        restored = sum(len(official[part]) - len(parts[part]) for part in ("valid", "test"))
        merged = dataset.dropped.total() - restored
        dataset.dropped = Counter({"repeated training pair or self-loop": merged})
        parts |= official
        options |= {"negatives": "official", "evaluator": source.name}
    elif kind == "published" and official:
        if not all(map(len, official.values())):
            raise InputError("No given negative is left between the nodes that are kept.")
        parts |= official
        options |= {"negatives": "given"}
        counts = " and ".join(f"{len(pairs):,}" for pairs in official.values())
        remarks.append(f"scored against the {counts} given negatives")
    else:
        n_valid, n_test = len(parts["valid"]), len(parts["test"])
        pairs = distinct_non_edges(dataset.pairs, len(dataset.ids), n_valid + n_test, random)
        parts |= {"valid_negatives": pairs[:n_valid], "test_negatives": pairs[n_valid:]}
        options |= {"negatives": "uniform-pairs"}
    return Split(source.task, dataset.ids, 0, parts | dataset.arrays, options)
