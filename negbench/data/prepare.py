"""From a request to a frozen split, which is made once and then read from the cache."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from negbench.data.dataset import PARTS, Array, Dataset
from negbench.data.request import DataRequest
from negbench.data.simulator import Simulation, exposure_free_pairs
from negbench.data.sources import Source, source_of
from negbench.data.split import Split, stored_split
from negbench.data.splitting import SPLITTERS, VALID
from negbench.errors import InputError
from negbench.files import digest, digest_files, home, write_atomically
from negbench.progress import note
from negbench.runs.record import SplitInfo

_DEFAULT_RATIOS = {"recommend": (0.8, 0.1, 0.1)}


def prepare_all(requests: Sequence[DataRequest]) -> list[tuple[Split, SplitInfo]]:
    """Several splits, telling the user what each one left out."""
    prepared = [prepare(request) for request in requests]
    distinct = {(info.dataset, info.id): info for _, info in prepared}
    if len(distinct) < len(prepared):
        raise InputError("These splits are all the same one. For --splits, add --split random.")
    for message in dict.fromkeys(
        f"{i.dataset}: {_causes(i.dropped)}" for i in distinct.values() if i.dropped
    ):
        note(message)
    return prepared


def prepare(request: DataRequest) -> tuple[Split, SplitInfo]:
    source = source_of(request)
    # The readers' code is in the key, so a corrected reader never answers with its old split.
    code = digest_files(sorted(Path(__file__).parent.glob("*.py")))
    asked = request.model_dump(exclude={"dataset", "settings"})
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
    kind = request.split or source.split
    given = kind == "published" and dataset.parts is not None and VALID in dataset.parts
    uses_ratios = not given and kind != "leave-one-out"
    if request.ratios and not uses_ratios:
        raise InputError(f"--ratios has no effect on this {kind} split. Add --split random.")
    ratios = request.ratios or source.ratios or _DEFAULT_RATIOS[source.task]

    assigned = SPLITTERS[kind](dataset, ratios, np.random.default_rng(request.split_seed))
    parts = {part: dataset.pairs[assigned == index] for index, part in enumerate(PARTS)}
    if isinstance(source.settings, Simulation) and source.settings.test == "exposure-free":
        shown = exposure_free_pairs(source.settings, dataset.arrays)
        parts["test"] = _not_among(shown, np.concatenate([parts["train"], parts["valid"]]))
    dropped = dataset.dropped + _drop_cold_users(parts)
    if empty := [part for part in PARTS if not len(parts[part])]:
        raise InputError(
            f"{source.name} is too small for a {kind} split: of its {len(dataset.pairs):,} pairs "
            f"none is left for {' or '.join(empty)}; {_causes(dropped)}"
        )

    split = Split(source.task, dataset.ids, dataset.n_users, parts | dataset.arrays)
    protocol = {
        "split": kind,
        "ratios": list(ratios) if uses_ratios else None,
        "order": _order(kind, dataset),
        "columns": request.columns,
        "min_rating": request.min_rating,
    }
    return split, SplitInfo(
        id=split.id,
        dataset=source.name,
        task=source.task,
        origin=source.origin,
        source=source.fingerprint,
        protocol={key: value for key, value in protocol.items() if value is not None}
        | source.settings.model_dump(),
        seed=None if given else request.split_seed,
        counts=split.counts(),
        dropped=dropped,
    )


def _order(kind: str, dataset: Dataset) -> str | None:
    if kind != "leave-one-out":
        return None
    return "random" if dataset.times is None else "time"


def _not_among(pairs: Array, others: Array) -> Array:
    radix = np.array([max(pairs.max(initial=0), others.max(initial=0)) + 1, 1])
    kept: Array = pairs[~np.isin(pairs @ radix, others @ radix)]
    return kept


def _drop_cold_users(parts: dict[str, Array]) -> Counter[str]:
    """No model here can rank for a user whom it has never seen. Cold items stay, as misses."""
    dropped: Counter[str] = Counter()
    for part in ("valid", "test"):
        known = np.isin(parts[part][:, 0], parts["train"][:, 0])
        dropped["held out, of a user with no training pair"] += int((~known).sum())
        parts[part] = parts[part][known]
    return dropped


def _causes(dropped: Mapping[str, int]) -> str:
    causes = ", ".join(f"{count:,} ({reason})" for reason, count in dropped.items())
    return f"rows dropped: {causes or 'none'}."
