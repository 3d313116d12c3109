"""Published figures and counts, on the datasets in NEGBENCH_TEST_DATA."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from negbench.data.builtin.manifests import manifests
from negbench.data.builtin.readers import geom_gcn

pytestmark = pytest.mark.real_data
FOLDERS = {"movielens": "ml-1m-srns", "lastfm": "last-fm"}
PARTIAL = ("pinterest", "lastfm")
ABSENT = ("simulated", "ogbl-collab", "wiki-cs")


@pytest.fixture
def download(cli, real_data):
    def run(name):
        folder = real_data / FOLDERS.get(name, name.removesuffix("-filtered"))
        return cli(f"download {name} --json --from", folder)

    return run


@pytest.mark.parametrize("name", sorted(set(manifests()) - {*PARTIAL, *ABSENT}))
def test_a_dataset_has_its_published_counts_and_splits(name, download, cli):
    assert download(name).code == 0
    counts = cli(f"split --json --dataset {name}").one["counts"]
    expected = manifests()[name].counts
    assert all(
        counts[key] == expected[key] for key in ("users", "items", "nodes") if key in expected
    )


@pytest.mark.parametrize("name", PARTIAL)
def test_a_part_is_never_taken_for_the_whole(name, download):
    assert download(name).refused(f"does not hold {name}")


def test_a_part_under_the_right_file_names_is_refused_but_runs_as_a_users_data(cli, real_data):
    part = real_data / "pinterest/first-37501"
    for name, source in (("train", "train"), ("valid", "test"), ("test", "test")):
        shutil.copyfile(part / f"pinterest-20.{source}.rating", f"{name}.tsv")
    assert cli("download pinterest --from .").refused("37,501 users", "55,187")
    assert cli("split --json --dataset", part).one["dataset"] == "first-37501"


def test_the_leak_in_a_public_pinterest_split_is_found(cli, real_data):
    folder = real_data / "pinterest/hmgcn"
    assert cli("split --dataset", folder).refused("--format adjacency")
    outcome = cli("split --json --format adjacency --export out --dataset", folder)
    assert "8,743 (also in an earlier part)" in outcome.err

    def pairs_in(path):
        lines = map(str.split, path.read_text().splitlines())
        return {(user, item) for user, *items in lines for item in items}

    train, test = pairs_in(folder / "train.txt"), pairs_in(folder / "test.txt")
    scored = pairs_in(Path("out/test.tsv")) - {("user", "item")}
    assert len(train & test) == 8743 and scored <= test - train
    assert len(scored) == outcome.one["counts"]["test"] > 0.99 * len(test - train)


def test_last_fms_own_file_needs_no_options(download, cli, real_data):
    download("lastfm-2k")
    own = cli("split --json --dataset", real_data / "lastfm-2k/user_artists.dat").one
    assert own["id"] == cli("split --json --dataset lastfm-2k").one["id"]


def test_movielens_as_text_is_the_same_split_as_the_publishers_pickles(download, cli, real_data):
    download("movielens")
    published = cli("split --json --dataset movielens").one
    for name in ("train.tsv", "valid.tsv", "test.tsv"):
        shutil.copyfile(real_data / "ml-1m-srns" / name, name)
    cli("download movielens --from .")
    repacked = cli("split --json --dataset movielens").one
    assert (published["origin"], repacked["origin"]) == ("publisher", "repacked")
    assert published["id"] == repacked["id"]


def test_movielens_references(download, cli):
    download("movielens")
    popular, ease = cli("train --dataset movielens --model most-popular,ease --json").lines
    assert popular["metrics"]["test"]["recall@20"] == approx(0.0756, abs=5e-5)
    assert ease["metrics"]["test"]["recall@20"] == approx(0.1607, abs=5e-4)


def test_ogbl_ddi_references_match_the_leaderboard(download, cli):
    download("ogbl-ddi")
    records = cli("train --dataset ogbl-ddi --model common-neighbours,adamic-adar --json").lines
    assert [r["metrics"]["test"]["hits@20"] for r in records] == approx([0.1773, 0.1861], abs=5e-5)


def test_debiased_beats_popularity_on_ml_100k(download, cli):
    download("ml-100k")
    record = cli("train --dataset ml-100k --model mf --sampler debiased --epochs 12 --json").one
    assert (
        record["metrics"]["test"]["recall@20"]
        > 1.3 * record["floor"]["metrics"]["test"]["recall@20"]
    )


def test_the_geom_gcn_reader_agrees_with_pygs(real_data, tmp_path):
    from torch_geometric.datasets import WebKB

    raw = tmp_path / "texas/raw"
    raw.mkdir(parents=True)
    paths = [
        shutil.copyfile(real_data / "texas" / n, raw / n)
        for n in manifests()["texas"].layouts[0].files
    ]
    for index in range(10):  # without its node splits, PyG would go to the network
        masks = {f"{part}_mask": np.zeros(183) for part in ("train", "val", "test")}
        np.savez(raw / f"texas_split_0.6_0.2_{index}.npz", **masks)
    ours, theirs = geom_gcn(paths), WebKB(tmp_path, "texas")[0]
    assert np.array_equal(ours.arrays["features"], theirs.x)
    edges = {(min(u, v), max(u, v)) for u, v in theirs.edge_index.T.tolist() if u != v}
    assert set(map(tuple, ours.pairs.tolist())) == edges
