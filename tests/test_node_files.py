"""A user's own features and labels for the node task."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.errors import InputError

NODES = range(30)
CLASSES = [node % 3 for node in NODES]
FILES = "--task node --dataset edges.txt --features features.csv --labels labels.csv"


def lines(template, nodes=NODES):
    return "".join(template.format(n=n, c=n % 3, name="abc"[n % 3]) + "\n" for n in nodes)


@pytest.fixture(autouse=True)
def files(isolated):
    Path("edges.txt").write_text("".join(f"{u} {(u + 3) % 30}\n" for u in NODES))
    Path("features.csv").write_text("id,a,b\n" + lines("{n},{n}.5,1"))
    Path("labels.csv").write_text(lines("{n},{c}"))


def split_of(text=None, **options):
    if text is not None:
        Path("labels.csv").write_text(text)
    usual = {"features": "features.csv", "labels": "labels.csv", "ratios": "0.5,0.2,0.3"}
    return prepare(DataRequest(dataset="edges.txt", task="node", **usual | options))


@pytest.mark.parametrize(
    "text",
    [
        lines("{n} {name}", reversed(NODES)),
        lines("{n},{c}.0"),
        "\ufeffTopics;\n;\nNode ID;Class\n" + lines("{n};{name}"),
        "doc\ttopic\n" + lines("{n}\t{name}"),
        ",0\n" + lines("{n},{c}"),
        "label,remark,id\n" + lines("{name},seen,{n}"),
        lines("{n},{c},") * 2,
    ],
    ids=["names", "floats", "excel", "other header", "pandas", "more columns", "twice"],
)
def test_labels_as_people_save_them(text):
    assert split_of(text)[0].arrays["labels"].tolist() == CLASSES


def test_npy_and_parquet_give_the_same_split():
    expected = split_of()[0].id
    np.save("labels.npy", CLASSES)
    assert split_of(labels="labels.npy")[0].id == expected
    frame = pd.read_csv("features.csv").assign(label=CLASSES).set_index("id")
    frame.to_parquet("nodes.parquet")
    assert split_of(features="nodes.parquet", labels="nodes.parquet")[0].id == expected


@pytest.mark.parametrize("none", ["", "-1", "NA"])
def test_a_node_without_a_label_is_in_the_graph_and_in_no_part(none):
    split, info = split_of(f"0,{none}\n" + lines("{n},{c}", NODES[2:]))
    assert split.arrays["labels"].tolist() == [-1, -1, *CLASSES[2:]]
    assert sorted(np.concatenate([split.arrays[p] for p in ("train", "valid", "test")])) == [
        *NODES[2:]
    ]
    assert len(split.arrays["edges"]) == 30 and info.dropped.get("no label", 1) == 1


def test_minus_one_beside_one_is_a_class():
    split, _ = split_of("".join(f"{node},{(-1) ** node}\n" for node in NODES))
    assert np.bincount(split.arrays["labels"]).tolist() == [15, 15]


def test_a_labelled_node_needs_features_but_no_edge():
    Path("features.csv").write_text(lines("{n},1", [30, 31, *NODES]))
    split, info = split_of(lines("{n},{c}", [30, 32, *NODES]))
    assert split.ids == [str(node) for node in range(31)]
    assert info.dropped == {"label of a node without features": 1}
    assert info.read.rows == 32


def test_neither_labels_nor_row_numbers_are_among_the_features():
    Path("features.csv").write_text(",id,a,Topic\n" + lines("9{n},{n},{n},{c}"))
    split, _ = split_of("id,topic\n" + lines("{n},{c}"))
    assert split.arrays["features"].tolist() == [[node] for node in NODES]


def test_a_split_column_is_the_split():
    rows = [
        lines("{n},{c}," + part, NODES[i::4]) for i, part in enumerate(["Train", "val", "test", ""])
    ]
    split, info = split_of("node,label,split\n" + "".join(rows), ratios=None)
    assert info.protocol["split"] == "published"
    for index, part in enumerate(("train", "valid", "test")):
        assert split.arrays[part].ravel().tolist() == [*NODES[index::4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("{n},{c}") + "0,2\n", "line 31: '0' has a second class"),
        (lines("{n},0.{c}5"), "whole numbers"),
        (lines("{n},{name}", NODES[1:]) + "0,A\n", "letter case"),
        (lines("{n},{name}", NODES[1:]) + "0,NA\n", "mean none"),
        ("0,-1\n1,0\n2,1\n", "mean none"),
        (lines("n{n},{c}"), "labels no node"),
        (lines("{n},{n}"), "class of its own"),
        (lines("{n},{c},1,0"), "two columns"),
        ("id,label,split\n" + lines("{n},{c},later"), "train, valid or test"),
    ],
    ids=lambda value: value[:18],
)
def test_bad_labels_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        split_of(text)


def test_an_npy_file_runs_no_code_and_claims_no_memory():
    np.save("objects.npy", np.array([{}], object))
    with Path("huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**3)}
        np.lib.format.write_array_header_1_0(file, header)
    for name in ("objects.npy", "huge.npy"):
        with pytest.raises(InputError, match=name):
            split_of(features=name)


def test_training_and_an_edited_label_file(cli):
    command = f"train {FILES} --ratios 0.5,0.2,0.3 --epochs 2 --device cpu --json"
    record = cli(command).one
    assert record["model"] == "grace" and list(record["metrics"]["test"]) == ["accuracy"]
    Path("labels.csv").write_text(lines("{n},{c}", NODES[1:]))
    assert cli(command).one["split"] != record["split"]


def test_a_study_finds_the_files_beside_it(cli, monkeypatch):
    files = "features: features.csv, labels: labels.csv"
    entry = f"{{name: edges.txt, task: node, {files}, ratios: [0.5, 0.2, 0.3]}}"
    Path("s.yaml").write_text(f"datasets: [{entry}]\nmodels: []\nsamplers: []\n")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert cli("reproduce ../s.yaml --dry-run").code == 0


def test_options_that_do_not_go_together(cli):
    assert cli("split --dataset edges.txt --task node").refused("--features", "--labels")
    assert cli(f"split {FILES} --task link").refused("--task node")
    assert cli(f"split {FILES} --dataset cora").refused("built in")
