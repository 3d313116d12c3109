"""A finished run's recommendations and embeddings, under the ids of the data."""

from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.registry import MODELS
from negbench.errors import InputError
from negbench.kernels.embedding.topk import top_unseen
from negbench.kernels.graph import PairSet
from negbench.models.base import Model
from negbench.models.view import ScoresAll, View
from negbench.results.record import Record
from negbench.results.store import RunFolder
from negbench.tasks.next_item.task import NextItem
from negbench.tasks.recommend.task import Recommend
from negbench.training.assembly import judged
from negbench.training.rescore import reopened, trained_model

MAX_ROWS = 500_000_000
_SCORES_AT_ONCE, _TILE = 2**24, 512


@torch.no_grad()
def exported(
    folder: RunFolder, top: int, hide_test: bool, device: torch.device
) -> tuple[Record, dict[str, pa.Table]]:
    """Tables by name, from the model that was tested."""
    record = folder.read()
    if hide_test and record.data.task != "recommend":
        raise InputError(f"--hide-test is for recommendation, and this run is {record.data.task}.")
    with reopened(record, device) as task:
        users, ids = task.split.n_users, pa.array(task.split.ids, pa.large_string())
        if users * min(top, len(ids) - users) > MAX_ROWS:
            raise InputError(f"That is over the limit of {MAX_ROWS:,} rows. Lower --top.")
        scorer, tables = (
            judged(task, record.config, trained_model(record, folder, task), "test"),
            {},
        )
        if isinstance(task, NextItem):  # a query needs the model, so a table would serve nobody
            tested = task.held_out["test"].lengths.nonzero()[:, 0]
            return record, {"top": _top(task, scorer, ids, top, tested, task.seen["test"])}
        if isinstance(task, Recommend):
            seen = task.by_user("train", "valid", "test") if hide_test else task.seen["test"]
            everyone = torch.arange(users, device=device)
            tables["top"] = _top(task, scorer, ids, top, everyone, seen)
        if (rows := _embeddings(record, scorer)) is not None:
            sides = {"users": slice(users), "items": slice(users, None)}
            for name, side in (sides if users else {"nodes": slice(None)}).items():
                tables[name] = pa.table({"id": ids[side], "embedding": _lists(rows[side])})
    if not tables:
        raise InputError(
            f"{record.model} scores pairs and has no embeddings, so there is nothing to export."
        )
    return record, tables


def _top(
    task: Recommend, scorer: ScoresAll, ids: pa.Array, k: int, everyone: Tensor, seen: PairSet
) -> pa.Table:
    scorer, pieces = task.for_users(scorer, "test"), []
    for users in everyone.split(max(1, min(_TILE, _SCORES_AT_ONCE // seen.width))):
        scores = torch.cat(list(scorer.score_blocks(users, _TILE)), dim=1)
        best = top_unseen([scores], seen, users, k)
        rows, places = (best >= 0).nonzero().T
        items = best[rows, places]
        columns = users[rows], items + task.split.n_users, places + 1, scores[rows, items]
        user, item, rank, score = (column.cpu().numpy() for column in columns)
        named = {"user": ids.take(user), "item": ids.take(item)}
        pieces.append(pa.table(named | {"rank": rank.astype(np.int32), "score": score}))
    return pa.concat_tables(pieces)


def _embeddings(record: Record, scorer: Any) -> Tensor | None:
    kind, choice = MODELS.load(record.model), record.config.model
    rows: Tensor | None = None
    if record.data.task == "node":
        rows = scorer.representations
    elif not issubclass(kind, Model):
        rows = view.embeddings if isinstance(view := getattr(scorer, "view", None), View) else None
    elif Capability.EMBEDDINGS in kind.provisions(kind.Config.parse(choice.name, choice.settings)):
        rows = scorer.embeddings
    return rows


def _lists(rows: Tensor) -> pa.Array:
    values = rows.detach().float().cpu().contiguous().numpy()
    return pa.FixedSizeListArray.from_arrays(values.reshape(-1), values.shape[1])
