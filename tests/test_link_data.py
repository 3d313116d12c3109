"""Graphs: readers, splits that cannot leak, and evaluation negatives."""

import gzip
import pickle
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import torch

from negbench.data.builtin.manifests import manifests
from negbench.data.builtin.readers import planetoid
from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.data.splits.graphs import distinct_non_edges
from negbench.data.splits.split import folder_of
from negbench.errors import InputError
from negbench.tasks.link.negatives import KINDS, evaluation_negatives


def ring(n):
    return [(node, (node + 1) % n) for node in range(n)]


def split_of(edges, **options):
    Path("edges.txt").write_text("".join(f"{u} {v}\n" for u, v in edges))
    return prepare(DataRequest(dataset="edges.txt", task="link", **options))


def unordered(pairs):
    return {frozenset(pair) for pair in np.asarray(pairs).tolist()}


@pytest.mark.parametrize("seed", range(8))
def test_a_ring_listed_in_both_directions_cannot_leak(seed):
    both = ring(8) + [(v, u) for u, v in ring(8)]
    split, _ = split_of(both, ratios="0.5,0.25,0.25", split_seed=seed)
    parts = [unordered(split.arrays[part]) for part in ("train", "valid", "test")]
    assert list(map(len, parts)) == [4, 2, 2]
    assert set.union(*parts) == unordered(ring(8))


@pytest.mark.parametrize("seed", range(8))
def test_negatives_are_different_unordered_non_edges(seed):
    split, _ = split_of(ring(5), ratios="0.2,0.4,0.4", split_seed=seed)
    negatives = unordered([*split.arrays["valid_negatives"], *split.arrays["test_negatives"]])
    assert len(negatives - unordered(ring(5))) == 4 and all(len(pair) == 2 for pair in negatives)


def test_asking_for_more_non_edges_than_exist_says_how_many_do():
    with pytest.raises(InputError, match="only 5 exist"):
        distinct_non_edges(np.array(ring(5)), 5, 6, np.random.default_rng(0))


def test_rows_are_cleaned_before_splitting_and_counted():
    rows = [(0, 1), (1, 0), (0, 1), (2, 2), (1, 2)]
    split, info = split_of(rows + [(u + 3, v + 3) for u, v in ring(10)])
    assert sum(split.counts()[part] for part in ("train", "valid", "test")) == 2 + 10
    assert info.dropped == {"repeated pair": 2, "self-loop": 1}


def test_a_reversed_edge_in_a_users_test_file_is_not_scored():
    Path("train.txt").write_text("".join(f"{u} {v}\n" for u, v in ring(20)))
    Path("test.txt").write_text("1 0\n0 5\n")
    split, info = prepare(DataRequest(dataset=".", task="link"))
    assert split.arrays["test"].tolist() == [[0, 5]]
    assert info.dropped == {"also in an earlier part": 1}


def test_nodes_named_like_a_header_are_nodes():
    letters = "pqrstuvwxyz"
    split, _ = split_of([(letters[u], letters[v]) for u, v in ring(11)])
    assert split.ids == list(letters)


def test_protocol_settings_enter_the_fingerprint():
    edges = [*ring(20), (30, 31)]
    settings = [{}, {"largest_component": True}, {"valid_edges_at_test": True}]
    plain, largest, fuller = (split_of(edges, settings=s)[0] for s in settings)
    assert len({plain.id, largest.id, fuller.id}) == 3
    assert largest.ids == [str(node) for node in range(20)]
    assert np.array_equal(plain.arrays["test"], fuller.arrays["test"])


FEATURES = [(node, node / 2, -node) for node in reversed(range(21))]


@pytest.mark.parametrize(
    ("header", "separator", "point"),
    [
        ("", ",", "."),
        ("id,f1,f2\n", ",", "."),
        (",0,1\n", ",", "."),
        ("Node;a;b\n", ";", ","),
        ("", " ", "."),
    ],
)
def test_features_are_matched_by_id(header, separator, point):
    rows = "".join(separator.join(map(str, row)) + "\n" for row in FEATURES)
    Path("features.csv").write_text(header + rows.replace(".", point))
    split, info = split_of(ring(20), features="features.csv")
    expected = np.array(FEATURES[::-1])[:, 1:]
    assert np.array_equal(split.arrays["features"], expected[:20])
    assert (info.read.rows, info.dropped) == (20, {})
    np.save("features.npy", expected)
    assert split_of(ring(20), features="features.npy")[0].id == split.id


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1\n1,2\n", "18 nodes have no features"),
        ("0,1\n0,2\n", "twice"),
        ("0,1,(2)\n1,1,(3)\n", "column 3 is not a number"),
        ("0,1,2\n1,,2\n", "line 2"),
    ],
)
def test_bad_features_are_refused(text, cause):
    Path("features.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        split_of(ring(20), features="features.csv")


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_negatives_is_stored_and_the_same_each_time(kind):
    np.save("features.npy", np.eye(2)[np.arange(60) % 2])
    split, _ = split_of([*ring(60), *((u, u + 4) for u in range(50))], features="features.npy")
    first = evaluation_negatives(split, kind)
    stored = list(folder_of(split.id).glob("negatives-*"))
    assert len(stored) == (kind != "uniform-pairs")
    for path in stored:
        path.write_bytes(b"damaged")
    torch.manual_seed(1)
    assert all(
        torch.equal(first[part], again) for part, again in evaluation_negatives(split, kind).items()
    )
    if kind != "heart":
        edges = unordered([*split.arrays["train"], *split.arrays["valid"], *split.arrays["test"]])
        assert len(first["test"]) == 22 and not unordered(first["test"]) & edges
    if kind in ("uniform", "feature-similarity"):
        assert (first["test"][:, :1].numpy() == split.arrays["test"]).any(1).all()
        assert (first["test"].sum(1) % 2 == 0).all() == (kind == "feature-similarity")


def write_planetoid(name, known, test_index):
    """Each row of features holds one number: 1, 2, ... in allx, and 101, 102, ... in tx."""
    labels = np.eye(2)[np.zeros(known, int)]
    contents = {
        "x": scipy.sparse.csr_matrix(np.ones((1, 1))),
        "y": labels[:1],
        "allx": scipy.sparse.csr_matrix(1.0 + np.arange(known)[:, None]),
        "ally": labels,
        "tx": scipy.sparse.csr_matrix(101.0 + np.arange(len(test_index))[:, None]),
        "ty": labels[: len(test_index)],
        "graph": defaultdict(list, {0: [1, 1, 0], 1: [0, test_index[0]], test_index[0]: [1]}),
    }
    for suffix, content in contents.items():
        Path(f"ind.{name}.{suffix}").write_bytes(pickle.dumps(content, 2))
    Path(f"ind.{name}.test.index").write_text("".join(f"{node}\n" for node in test_index))
    return [Path(file).absolute() for file in manifests()[name].layouts[0].files]


@pytest.mark.parametrize(
    ("name", "test_index", "rows"),
    [
        ("pubmed", [503, 501, 502], [102, 103, 101]),
        ("citeseer", [504, 501, 502], [102, 103, 0, 101]),
    ],
)
def test_planetoids_test_rows_go_where_their_index_says(name, test_index, rows):
    dataset = planetoid(write_planetoid(name, 501, test_index))
    assert dataset.arrays["features"][499:, 0].tolist() == [500, 501, *rows]
    assert dataset.pairs.tolist() == [[0, 1], [1, test_index[0]]]


def test_planetoid_pickles_are_not_opened_without_their_checksums(cli):
    write_planetoid("pubmed", 501, [501])
    assert cli("download pubmed --from .").refused("checksum")


@pytest.fixture
def small_collab(monkeypatch):
    """OGB's layout, with a pair that recurs across years."""
    edges = np.array(ring(200))
    non_edges = (edges + np.array([0, 5])) % 200
    parts = {
        "train": {"edge": np.concatenate([edges[:160], edges[:10, ::-1]])},
        "valid": {"edge": edges[160:180], "edge_neg": non_edges[:100]},
        "test": {"edge": np.concatenate([edges[180:], edges[:1]]), "edge_neg": non_edges[100:]},
    }
    Path("collab/split/time").mkdir(parents=True)
    Path("collab/raw").mkdir()
    for part, arrays in parts.items():
        years = {
            "year": np.full(len(arrays["edge"]), 2017),
            "weight": np.ones(len(arrays["edge"]), int),
        }
        torch.save(
            arrays | years, f"collab/split/time/{part}.pt", _use_new_zipfile_serialization=False
        )
    Path("collab/raw/num-node-list.csv.gz").write_bytes(gzip.compress(b"200\n"))
    np.savetxt(
        "collab/raw/node-feat.csv.gz", np.random.default_rng(0).random((200, 4)), delimiter=","
    )
    shutil.make_archive("collab", "zip", base_dir="collab")
    counts = {"nodes": 200, "features": 4, "valid": 20, "test": 21}
    monkeypatch.setitem(
        manifests(), "ogbl-collab", manifests()["ogbl-collab"].model_copy(update={"counts": counts})
    )


def test_ogbl_collabs_layout_trains_on_its_official_split(small_collab, cli):
    assert cli("download ogbl-collab --from .").code == 0
    record = cli("train --dataset ogbl-collab --sampler rans --preset paper --epochs 2 --json").one
    assert record["data"]["counts"] == {"nodes": 200, "train": 160, "valid": 20, "test": 21}
    assert record["data"]["dropped"] == {"repeated training pair or self-loop": 10}
    assert record["config"]["training"]["monitor"] == "hits@50"
    assert record["config"]["sampler"]["settings"]["oversample"] == 2
    assert cli("evaluate --negatives heart --json", record["id"]).one["metrics"]["test"]["mrr"] < 1
    resplit = cli("split --dataset ogbl-collab --split random --json").one
    assert sum(resplit["counts"].values()) == 200 + 200
    assert cli("train --dataset ogbl-collab --splits 2").refused("the same one")
