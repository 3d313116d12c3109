"""From a request to a frozen split, which is made once and then read from the cache."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from negbench.core.files import digest, digest_files, home, write_atomically
from negbench.core.progress import note
from negbench.data.dataset import PARTS, Array, Dataset, keys_of
from negbench.data.request import NODE_FILES, READING_OPTIONS, DataRequest, GraphSettings
from negbench.data.simulator import Simulation, exposure_free_pairs
from negbench.data.sources import Source, source_of
from negbench.data.splits.graphs import distinct_non_edges, keep_largest_component
from negbench.data.splits.k_core import keep_core
from negbench.data.splits.nodes import node_split
from negbench.data.splits.split import Split, stored_split
from negbench.data.splits.splitting import SPLITTERS, TRAIN, VALID, Ratios
from negbench.errors import InputError
from negbench.results.split_info import SplitInfo

_DEFAULT_RATIOS = {"recommend": (0.8, 0.1, 0.1), "link": (0.7, 0.1, 0.2), "node": (0.1, 0.1, 0.8)}


def prepare_all(requests: Sequence[DataRequest]) -> list[tuple[Split, SplitInfo]]:
    """Several splits, telling the user what was left out of them."""
    prepared = [prepare(request) for request in requests]
    infos = [info for _, info in prepared]
    if len({(info.dataset, info.id) for info in infos}) < len(infos):
        raise InputError(
            "These splits are all the same one. Ask for random ones: --split random, or in a "
            "study file, 'split: random' for the dataset."
        )
    for message in dict.fromkeys(f"{i.dataset}: {_causes(i.dropped)}" for i in infos if i.dropped):
        note(message)
    return prepared


def prepare(request: DataRequest) -> tuple[Split, SplitInfo]:
    source = source_of(request)
    # The readers' code is in the key, so a corrected reader never answers with its old split.
    code = digest_files(sorted(Path(__file__).parent.rglob("*.py")))
    asked = request.model_dump(exclude={"dataset", "settings", *NODE_FILES})
    key = [source.name, source.fingerprint, source.split, source.ratios, asked, code]
    entry = home() / "splits" / "index" / f"{digest([*key, source.settings.model_dump()])}.json"
    try:
        info = SplitInfo.model_validate_json(entry.read_bytes())
        if split := stored_split(info.id):
            return split, info
    except (FileNotFoundError, ValidationError):
        pass
    split, info = _make(request, source)
    split.save()
    write_atomically(entry, info.model_dump_json(indent=1))
    return split, info


def _make(request: DataRequest, source: Source) -> tuple[Split, SplitInfo]:
    dataset = source.read()
    published = dataset.node_parts if source.task == "node" else dataset.parts
    kind = request.split or source.split or ("random" if published is None else "published")
    if request.min_interactions:
        # In a split already made, the held-out pairs have no say in who is trained on.
        counted = published == TRAIN if kind == "published" and published is not None else ...
        keep_core(dataset, request.min_interactions, dataset.pairs[counted])
    given = kind == "published" and published is not None and VALID in published
    uses_ratios = not given and kind != "leave-one-out"
    if request.ratios and not uses_ratios:
        raise InputError(f"--ratios has no effect on this {kind} split. Add --split random.")
    ratios = request.ratios or source.ratios or _DEFAULT_RATIOS[source.task]

    if source.task == "node":
        split = node_split(source.name, dataset, kind, ratios, request.split_seed)
    else:
        make = _graph_split if source.task == "link" else _user_item_split
        split = make(source, dataset, kind, ratios, np.random.default_rng(request.split_seed))
    if empty := [part for part in PARTS if not len(split.arrays[part])]:
        raise InputError(
            f"{source.name} is too small for a {kind} split: of its {len(dataset.pairs):,} pairs "
            f"none is left for {' or '.join(empty)}; {_causes(dataset.dropped)}"
        )

    protocol = {
        "split": kind,
        "ratios": list(ratios) if uses_ratios else None,
        "order": _order(kind, dataset),
    } | request.model_dump(include=set(READING_OPTIONS))
    return split, SplitInfo(
        id=split.id,
        dataset=source.name,
        task=source.task,
        origin=source.origin,
        source=source.fingerprint,
        protocol={key: value for key, value in protocol.items() if value is not None}
        | source.settings.model_dump()
        | split.options,
        seed=request.split_seed,
        counts=split.counts(),
        dropped=+dataset.dropped,
    )


def _parts(
    dataset: Dataset, kind: str, ratios: Ratios, random: np.random.Generator
) -> dict[str, Array]:
    assigned = SPLITTERS[kind](dataset, ratios, random)
    return {part: dataset.pairs[assigned == index] for index, part in enumerate(PARTS)}


def _user_item_split(
    source: Source, dataset: Dataset, kind: str, ratios: Ratios, random: np.random.Generator
) -> Split:
    parts, n_nodes = _parts(dataset, kind, ratios, random), len(dataset.ids)
    if isinstance(source.settings, Simulation) and source.settings.test == "exposure-free":
        shown = exposure_free_pairs(source.settings, dataset.arrays)
        seen = keys_of(np.concatenate([parts["train"], parts["valid"]]), n_nodes)
        parts["test"] = shown[~np.isin(keys_of(shown, n_nodes), seen)]
    # No model here can rank for a user whom it has never seen. Cold items stay, as misses.
    for part in ("valid", "test"):
        cold = ~np.isin(parts[part][:, 0], parts["train"][:, 0])
        dataset.dropped += Counter({"held out, of a user with no training pair": int(cold.sum())})
        parts[part] = parts[part][~cold]
    return Split(source.task, dataset.ids, dataset.n_users, parts | dataset.arrays)


def _graph_split(
    source: Source, dataset: Dataset, kind: str, ratios: Ratios, random: np.random.Generator
) -> Split:
    settings = source.settings
    assert isinstance(settings, GraphSettings)
    official = dataset.official if kind == "published" else {}
    if kind == "leave-one-out":
        raise InputError(
            "leave-one-out is for users and items. Split a graph at random or in time."
        )
    if settings.largest_component:
        if official:
            raise InputError(f"{source.name}'s official split is whole. Add --split random.")
        keep_largest_component(dataset)

    parts, options = _parts(dataset, kind, ratios, random), settings.model_dump()
    if official:
        # A leaderboard's held-out pairs stay as they are, even where they renew an old link.
        restored = sum(len(official[part]) - len(parts[part]) for part in ("valid", "test"))
        merged = dataset.dropped.total() - restored
        dataset.dropped = Counter({"repeated training pair or self-loop": merged})
        parts |= official
        options |= {"negatives": "official", "evaluator": source.name}
    else:
        n_valid, n_test = len(parts["valid"]), len(parts["test"])
        pairs = distinct_non_edges(dataset.pairs, len(dataset.ids), n_valid + n_test, random)
        parts |= {"valid_negatives": pairs[:n_valid], "test_negatives": pairs[n_valid:]}
        options |= {"negatives": "uniform-pairs"}
    return Split(source.task, dataset.ids, 0, parts | dataset.arrays, options)


def _order(kind: str, dataset: Dataset) -> str | None:
    if kind != "leave-one-out":
        return None
    return "random" if dataset.times is None else "time"


def _causes(dropped: Mapping[str, int]) -> str:
    causes = ", ".join(f"{count:,} ({reason})" for reason, count in dropped.items())
    return f"rows dropped: {causes or 'none'}."
