"""From a request to a frozen split, which is made once and then read from the cache."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from negbench.core.files import copies, digest, digest_files, writable, write_atomically
from negbench.core.progress import note
from negbench.data.dataset import PARTS, Account, Dataset
from negbench.data.making import make_split
from negbench.data.request import NODE_FILES, READING_OPTIONS, DataRequest
from negbench.data.sources import Source, source_of
from negbench.data.splits.split import Split, stored_split
from negbench.data.summary import causes, summary
from negbench.errors import InputError
from negbench.results.split_info import Read, SplitInfo


class _Entry(BaseModel):
    """What the cache knows about a request."""

    info: SplitInfo
    summary: list[str]


def prepare_all(requests: Sequence[DataRequest]) -> list[tuple[Split, SplitInfo]]:
    """Several splits, telling the user what was read and what was left out."""
    prepared: list[tuple[Split, SplitInfo]] = []
    told = set()
    for request in requests:
        split, entry = _prepare(request)
        info = entry.info
        # Split by time, they would differ only in their ties, and pass for independent.
        by_time = not request.split and info.protocol["split"] in ("temporal", "per-user")
        same = any((info.dataset, info.id) == (other.dataset, other.id) for _, other in prepared)
        if (same or request.dataset in told) and info.task == "next-item":
            raise InputError("Histories have only one split. Repeat the runs with --seeds.")
        if same or (by_time and request.dataset in told):
            raise InputError(
                "These splits are all the same one. Ask for random ones: --split random, or in a "
                "study file, 'split: random' for the dataset."
            )
        for line in [] if request.dataset in told else entry.summary:
            note(line)
        told.add(request.dataset)
        prepared.append((split, info))
    return prepared


def prepare(request: DataRequest) -> tuple[Split, SplitInfo]:
    split, entry = _prepare(request)
    return split, entry.info


def _prepare(request: DataRequest) -> tuple[Split, _Entry]:
    source = source_of(request)
    # The readers' code is in the key, so a corrected reader never answers with its old split.
    code = digest_files(sorted(Path(__file__).parent.rglob("*.py")))
    asked = request.model_dump(exclude={"dataset", "settings", *NODE_FILES})
    key = [source.name, source.fingerprint, source.split, source.ratios, asked, code]
    name = f"{digest([*key, source.settings.model_dump()])}.json"
    for index in copies("splits", "index"):
        with suppress(FileNotFoundError, ValidationError):
            entry = _Entry.model_validate_json((index / name).read_bytes())
            if split := stored_split(entry.info.id):
                return split, entry
    split, entry = _make(request, source)
    split.save()
    write_atomically(writable("splits", "index") / name, entry.model_dump_json(indent=1))
    return split, entry


def _make(request: DataRequest, source: Source) -> tuple[Split, _Entry]:
    dataset = source.read()
    split, protocol, remarks = make_split(dataset, request, source)
    if empty := [part for part in PARTS if not len(split.arrays[part])]:
        raise InputError(
            f"{source.name} is too small for a {protocol['split']} split: of its "
            f"{len(dataset.pairs):,} pairs none is left for {' or '.join(empty)}; rows dropped: "
            f"{causes(dataset.dropped)}."
        )
    account = dataset.account
    if account and source.task == "node":
        _account_for_labels(dataset, account, split)
    protocol |= request.model_dump(include={*READING_OPTIONS, "cut"})
    info = SplitInfo(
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
        test_users=split.test_users(),
        read=Read.model_validate(account, from_attributes=True) if account else None,
    )
    return split, _Entry(info=info, summary=summary(info, account, remarks))


def _account_for_labels(dataset: Dataset, account: Account, split: Split) -> None:
    """The node task divides labels, so theirs are the rows that must add up."""
    edges = f"{len(dataset.pairs):,} of {account.rows:,} rows"
    account.notes.append(f"edges: {edges}, dropped: {causes(dataset.dropped)}")
    labelled = int((split.arrays["labels"] >= 0).sum())
    account.rows, dataset.dropped = labelled + account.label_drops.total(), account.label_drops
    dataset.dropped["in no part"] = labelled - sum(len(split.arrays[part]) for part in PARTS)
