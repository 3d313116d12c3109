"""Seeded property tests: readers, splits and samplers on inputs that nobody chose."""

import csv
import gzip
import io
import itertools
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from negbench.core.registry import SAMPLERS
from negbench.data.dataset import PARTS, from_rows
from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.data.splits.k_core import keep_core
from negbench.data.splits.split import Split
from negbench.data.user_files.features import read_features
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.labels import read_labels
from negbench.errors import InputError
from negbench.studies.study import read_study
from negbench.testing import Trial, small_split
from tests.reading import rows_of


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


TRICKY = ["nan", "NA", "007", "7", "7.0", "1e3", "#1", "# a", "%", "a::b", "a b", '"', "True", "u"]
ids = st.one_of(
    st.sampled_from(TRICKY),
    st.text(st.characters(categories=("L", "N", "P", "S", "Zs")), min_size=1, max_size=6),
).filter(lambda text: text == text.strip())
# With a word among them, since among numbers alone NA is no id and 7.0 is 7.
pairs_of_ids = st.lists(st.tuples(ids, ids), max_size=12).map(lambda rows: [*rows, ("a", "b")])
numbered_pairs = st.lists(
    st.tuples(st.integers(0, 11), st.integers(0, 19)), min_size=25, max_size=70
)


def as_a_user_reads(path, *columns):
    """By default, and vouching for the columns only if a frequent NA is asked about."""
    try:
        return rows_of(path)
    except InputError as error:
        assert "may be an id or mean none" in str(error)  # noqa: PT017 (either outcome is right)
        return rows_of(path, where=[f"{column}=*" for column in columns])


@seeded(60)
@given(pairs_of_ids, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans())
def test_ids_come_back_as_written(rows, separator, newline, packed):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline, quoting=csv.QUOTE_ALL)
    writer.writerows([("User ID", "Item ID"), *rows])
    content = text.getvalue().encode("utf-8-sig")
    Path("a.csv").write_bytes(gzip.compress(content) if packed else content)
    read, dropped = as_a_user_reads("a.csv", "User ID", "Item ID")
    assert (list(zip(read["user"], read["item"], strict=True)), dropped) == (rows, {})


@seeded(40)
@given(pairs_of_ids)
@example([("nan", "nan"), ("nan", "NA"), ("nan", "0"), ("NA", "nan"), ("a", "b")])
def test_an_export_reads_back(rows):
    data = from_rows(pd.DataFrame(rows, columns=["user", "item"]))
    Path("out/train.tsv").unlink(missing_ok=True)
    Split("recommend", data.ids, data.n_users, {"train": data.pairs}).export(Path("out"))
    read, _ = as_a_user_reads("out/train.tsv", "user", "item")
    assert set(zip(read["user"], read["item"], strict=True)) == set(rows)


PIECES = [*',,;\t |\n\n\n"#%:-.0112', "::", "user", "item", "time", "id", "label", "01/02/03", "é"]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@seeded(200)
@given(st.sampled_from(["", "user,item,rating,time\n", "0 1\n1 2\n", "id,label\n"]), scraps)
def test_any_text_is_read_or_refused_with_a_message(start, rest):
    path = Path("a.txt")
    path.write_text(start + rest, encoding="utf-8")
    for read in (
        lambda: rows_of(path, times="if any"),
        lambda: rows_of(path, columns="2,1,3", min_rating=1),
        lambda: rows_of(path, format="adjacency"),
        lambda: read_features(File.at(path), {"0", "1"}),
        lambda: read_labels(File.at(path), {"0", "1"}),
        lambda: read_study(path),
    ):
        with suppress(InputError):
            read()


@seeded(60)
@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d", "%d %b %Y"]),
    st.sampled_from([" %H:%M:%S", " %I:%M:%S %p"]),
)
def test_a_date_is_read_right_or_called_ambiguous(times, day, clock):
    Path("a.csv").write_text("user,item,time\n" + "".join(f"1,2,{t:{day}{clock}}\n" for t in times))
    try:
        read = rows_of("a.csv", times="yes")[0]["time"]
    except InputError as error:
        assert "--date-order" in str(error)  # noqa: PT017 (either outcome is right)
        order = {"d": "day-first", "m": "month-first", "y": "year-first"}[day[1]]
        read = rows_of("a.csv", times="yes", date_order=order)[0]["time"]
    assert read.tolist() == [t.replace(microsecond=0) for t in times]


@seeded(60)
@given(numbered_pairs, st.integers(1, 3))
def test_min_interactions_is_networkxs_k_core(rows, least):
    core = nx.k_core(nx.Graph((("u", str(u)), ("i", str(i))) for u, i in rows), least)
    assume(core)
    data = from_rows(pd.DataFrame(rows, columns=["user", "item"]))
    keep_core(data, least, data.pairs)
    names = [("u" if node < data.n_users else "i", name) for node, name in enumerate(data.ids)]
    assert sorted(names) == sorted(core)
    assert {frozenset((names[u], names[i])) for u, i in data.pairs} == set(
        map(frozenset, core.edges)
    )
    assert len(data.pairs) + data.dropped.total() == len(rows)


@seeded(40)
@given(
    numbered_pairs,
    st.sampled_from(["recommend", "link"]),
    st.sampled_from(["random", "temporal", "leave-one-out", "per-user", "published"]),
    st.randoms(use_true_random=True),
)
def test_a_split_leaks_nothing_accounts_for_each_row_and_ignores_their_order(
    rows, task, kind, random
):
    assume(task != "link" or kind not in ("leave-one-out", "per-user"))
    lines = [f"{u},{i},{(u * i + index) % 7}\n" for index, (u, i) in enumerate(rows)]
    files = {"train.csv": lines[:-6], "test.csv": lines[-6:]}

    def made():
        for name, own in files.items():
            Path(name).write_text("user,item,time\n" + "".join(random.sample(own, len(own))))
        return prepare(DataRequest(dataset=".", task=task, split=kind))

    try:
        split, info = made()
    except InputError as error:
        assume("too small" not in str(error) and "not edges" not in str(error))
        raise
    uses = Counter(frozenset(p) for array in split.arrays.values() for p in array.tolist())
    assert set(uses.values()) == {1} and all(len(pair) == 2 for pair in uses)
    assert sum(info.counts[part] for part in PARTS) + sum(info.dropped.values()) == len(rows)
    assert info.read.rows == len(rows)
    assert made()[0].id == split.id


@st.composite
def tiny_splits(draw):
    """Any density, with nodes that have every neighbour and nodes that have none."""
    n_users, n_targets = draw(st.sampled_from([0, 1, 4])), draw(st.integers(3, 7))
    nodes = range(n_users + n_targets)
    possible = [
        (u, v) for u, v in itertools.combinations(nodes, 2) if not n_users or u < n_users <= v
    ]
    shuffled = np.array(draw(st.permutations(possible)))
    train = sorted(shuffled[1 : draw(st.integers(2, len(possible)))].tolist())
    arrays = {"train": np.array(train), "valid": shuffled[:1], "test": shuffled[:1]}
    if n_users:
        return Split("recommend", list(map(str, nodes)), n_users, arrays)
    usual = small_split("link")
    arrays |= {f"{part}_negatives": shuffled[:1] for part in ("valid", "test")}
    arrays["features"] = np.abs(usual.arrays["features"][nodes])
    return replace(usual, ids=list(map(str, nodes)), arrays=arrays)


@pytest.mark.parametrize("name", [name for name in SAMPLERS.entries if name != "directau"])
@seeded(12)
@given(split=tiny_splits())
def test_on_any_graph_a_sampler_draws_only_negatives_or_says_there_is_none(name, split):
    try:
        Trial(name, {}, split, torch.device("cpu")).assert_only_negatives_are_drawn()
    except pytest.skip.Exception:
        assume(False)  # the sampler needs what this task lacks
    except InputError as error:
        assert "no negative" in str(error)  # noqa: PT017
