"""The same rows give the same split, in whichever format and however many files they come."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from torch_geometric.data import Data

from negbench import api
from negbench.data.user_files.formats.delimited import open_delimited
from negbench.data.user_files.formats.file import File
from negbench.errors import InputError
from tests.reading import rows_of

LOG = pd.DataFrame(
    [(u, f"i{(3 * u + i) % 17}", 1 + i % 5, 100 + i) for u in range(12) for i in range(8)],
    columns=["user_id", "item_id", "rating", "timestamp"],
).assign(review='Fine,\n"really"')
RING = [(n, (n + step) % 30) for n in range(30) for step in (1, 3)]


def lines(pairs):
    return "".join(f"{u}\t{v}\n" for u, v in pairs)


def id_of(dataset, **options):
    return api.split(dataset, **options).attrs["id"]


def json_lines():
    rows = [json.dumps({"tags": [1], **row}) for row in LOG.to_dict("records")]
    Path("a.json").write_text("\n".join(rows).replace('"user_id": 3', '"user_id": "3"', 2))
    return "a.json"


def workbook():
    with pd.ExcelWriter("a.xlsx") as book:
        LOG.to_excel(book, sheet_name="Log", index=False, startrow=2, startcol=1)
        book.sheets["Log"]["A1"] = "Ratings of March"
        book.book.create_sheet("Empty")
    return "a.xlsx"


def zipped():
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/README.txt", "Ratings")
        archive.writestr("export/log.csv", LOG.to_csv(index=False))
        archive.writestr("__MACOSX/export/._log.csv", b"\0")
    return "a.zip"


def part_files():
    Path("log").mkdir()
    for name in ("_SUCCESS", "part-00002.csv", ".part-00000.csv.crc"):
        Path("log", name).touch()
    LOG[:50].to_csv("log/part-00000.csv", index=False)
    LOG.iloc[50:, ::-1].to_csv("log/part-00001.csv.gz", index=False)
    return "log"


def partitioned():
    LOG.to_parquet("log", partition_cols=["rating"])
    return "log"


def pattern():
    LOG[:50].to_csv("may.csv", index=False)
    LOG[50:].to_csv("june.csv", index=False)
    return "*.csv"


def data_frame():
    mixed = [str(user) if user % 2 else user for user in LOG.user_id]
    return LOG.assign(user_id=mixed, extra=[{}] * len(LOG)).set_index("item_id")


@pytest.mark.parametrize(
    "write", [json_lines, workbook, zipped, part_files, partitioned, pattern, data_frame]
)
def test_each_format_gives_the_split_of_the_plain_file(write):
    LOG.drop(columns="review").to_csv("plain.txt", index=False)
    made = api.split(write(), min_rating=2)
    assert made.attrs["id"] == id_of("plain.txt", min_rating=2)
    assert (made.attrs["read"]["rows"], made.attrs["dropped"]) == (96, {"rating too low": 24})


def test_one_of_several_members_or_sheets_is_chosen_by_its_path():
    with zipfile.ZipFile(zipped(), "a") as archive:
        archive.writestr("export/others.csv", LOG[:80].to_csv(index=False))
    with pd.ExcelWriter("a.xlsx") as book:
        LOG.to_excel(book, sheet_name="All", index=False)
        LOG[:80].to_excel(book, sheet_name="Some", index=False)
    for whole, one, other in [
        ("a.zip", "a.zip/export/others.csv", "a.zip/export/log.csv"),
        ("a.xlsx", "a.xlsx/All", "a.xlsx/Some"),
    ]:
        with pytest.raises(InputError, match=one):
            api.split(whole)
        assert {id_of(one), id_of(other)} == {id_of(LOG), id_of(LOG[:80])}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_an_encoding_is_asked_for_and_never_guessed(encoding, split_of):
    text = LOG.to_csv(index=False) + "1,café,5,1,\n"
    line = "line 194" if encoding == "latin-1" else "line 1"
    assert split_of(text.encode(encoding)).refused(line, "--encoding")
    made = split_of(text.encode(encoding), f"--encoding {encoding}").one
    assert made["id"] == split_of(text).one["id"]
    assert split_of(text, "--encoding base64").refused("latin-1")


def test_bare_quotes_between_tabs_swallow_no_rows():
    items = ['"Heroes', "b", 'Mix 12"', '"A" side', '"open', 'say "hi"', '"']
    rows = [f"u{n}\t{item}" for n, item in enumerate([*items, '"x\t""y"""'])]
    Path("a.txt").write_text("\n".join(rows))
    read, dropped = rows_of("a.txt", columns="1,2")
    assert (read["item"].tolist(), dropped) == ([*items, 'x\t"y"'], {})


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("opening", ['"Heroes', '"'])
@pytest.mark.parametrize("later", ["c", 'Mix 12"', '"A" side'])
def test_elsewhere_a_quote_is_text_unless_it_is_left_open(separator, opening, later):
    def read(*items):
        Path("a.txt").write_text("".join(f"u{n}{separator}{i}\n" for n, i in enumerate(items)))
        return rows_of("a.txt", columns="1,2")[0]["item"].tolist()

    assert read('say "hi"', "b", later) == ['say "hi"', "b", later]
    with pytest.raises(InputError, match=r"line 2: .* leaves a quote open"):
        read("a", opening, "b", later)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.text('a ,"\n', max_size=5), min_size=7, max_size=7), max_size=5))
def test_proper_csv_is_read_as_pythons_csv_wrote_it_wherever_blocks_end(monkeypatch, rows):
    monkeypatch.setattr("negbench.data.user_files.formats.file.BLOCK", 1)
    text, header = io.StringIO(), [f"column{n}" for n in range(8)]
    rows = [[str(n), *row] for n, row in enumerate(rows)]
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    fields = open_delimited(
        File("a", lambda: io.BytesIO(text.getvalue().encode())), header.__eq__, ()
    )
    read = [row for batch in fields.batches(range(8)) for row in zip(*batch.columns, strict=True)]
    assert [[f.as_py().strip() for f in row] for row in read] == [
        [f.strip() for f in row] for row in rows
    ]


def test_rows_and_line_numbers_carry_over_blocks(split_of, monkeypatch):
    text = LOG.to_csv(index=False)
    expected = split_of(text).one["id"]
    monkeypatch.setattr("negbench.data.user_files.formats.file.BLOCK", 900)
    monkeypatch.setattr("negbench.data.user_files.formats.delimited._FEW_LINES", 3)
    monkeypatch.setattr("negbench.data.user_files.table._FIELDS_ENCODED_AT_ONCE", 28)
    assert split_of(gzip.compress(text.encode())).one["id"] == expected
    assert split_of(text + "\n1,i1,0,1\n").refused("line 195")


@pytest.mark.parametrize(("field", "symmetry"), [("pattern", "symmetric"), ("real", "general")])
def test_matrix_market(field, symmetry, split_of):
    matrix = scipy.sparse.coo_array((np.full(60, 0.5), np.array(RING).T))
    scipy.io.mmwrite("a.mtx", matrix + matrix.T, "note", field, symmetry=symmetry)
    text = Path("a.mtx").read_text()
    expected = split_of(lines((u + 1, v + 1) for u, v in RING), "--task link").one["id"]
    for spelling in (text, text[1:]):
        assert split_of(spelling, "--task link").one["id"] == expected
    assert split_of(text[: len(text) // 2], "--task link").refused("whole Matrix Market")
    assert split_of(text.replace("30 30 ", "30 40 ", 1), "--task link").refused("--task recommend")


def test_konect_says_whether_its_sides_share_their_numbers(split_of):
    assert split_of("% bip unweighted\n" + lines(RING), "--task link").refused("--task recommend")
    graph = "% sym unweighted\n% 60 30 30\n" + lines(RING)
    assert split_of(graph).refused("--task link")
    assert split_of(graph, "--task link").one["read"]["rows"] == 60


@pytest.mark.parametrize("header", ["node_id\tnode_id\n", "id_1\tid_2\n", "protein1\tprotein2\n"])
def test_two_columns_of_one_name_are_an_edges_ends(header, split_of):
    expected = split_of(lines(RING), "--task link").one["id"]
    assert split_of(header + lines(RING), "--task link").one["id"] == expected
    assert split_of(header + lines(RING)).refused("--task link")


def test_a_content_files_last_column_is_the_class_and_never_a_feature(cli):
    Path("a.cites").write_text(lines(RING))
    Path("a.content").write_text("".join(f"{n}\t{n % 2}\t1\tTopic_{n % 3}\n" for n in range(30)))
    options = "split --dataset a.cites --features a.content --task"
    assert "2 columns, without column 4" in cli(f"{options} link").err
    said = cli(f"{options} node --labels a.content --ratios 0.5,0.2,0.3").err
    assert "2 columns, without column 4" in said and "3 classes" in said


@pytest.fixture
def folder():
    Path("f").mkdir()
    for name, edges in {"train": RING[:45], "validate": RING[45:50], "test": RING[50:]}.items():
        Path(f"f/{name}_pos.txt").write_text(lines(edges))


def test_a_folders_own_negatives_are_the_ones_scored_against(folder, cli):
    Path("f/valid_neg.txt").write_text(lines([(0, 10), (0, 1)]))
    assert cli("split --dataset f --task link").refused("valid_neg.txt")
    Path("f/test_neg.txt").write_text(lines([(0, 11), (5, 99)]))
    made = api.split("f", task="link")
    assert made.attrs["counts"] == {"nodes": 31, "train": 45, "valid": 5, "test": 10}
    negatives = made[made.part.str.endswith("negatives")]
    assert negatives[["source", "target"]].values.tolist() == [
        ["0", "10"],
        ["0", "11"],
        ["5", "99"],
    ]
    record = cli("train --dataset f --task link --model common-neighbours --json").one
    assert record["data"]["protocol"]["negatives"] == "given"


@pytest.mark.parametrize(
    "name", ["holdout.csv", "validset.txt", "test.npy", "valid_users.txt", "eval"]
)
def test_a_file_that_may_be_a_part_is_never_passed_over(name, folder, cli):
    Path("f", name).write_text(lines(RING[:3]))
    assert cli("split --dataset f --task link").refused(name, "pattern")
    assert cli("split --json --task link --dataset f/*_pos.txt").one["counts"]["valid"] == 5


@pytest.mark.parametrize("names", [("ratings.csv", "tags.csv"), ("log_v1.csv", "log_v2.csv")])
def test_a_folder_of_different_tables_is_not_one(names, cli):
    Path("f").mkdir()
    for name in names:
        LOG.to_csv(f"f/{name}")
    assert cli("split --dataset f").refused(", ".join(names))


def test_a_data_frame_trains_and_tunes():
    options = {"settings": {"epochs": 1}, "device": "cpu", "min_rating": 2}
    assert api.train(LOG, **options)["status"].tolist() == ["done"]
    assert len(api.tune(LOG, trials=1, **options)) == 1


def test_a_pyg_data_is_a_graph():
    edges, nodes = torch.tensor(RING).T, torch.arange(30)
    masks = {f"{part}_mask": nodes % 3 == n for n, part in enumerate(["train", "val", "test"])}
    data = Data(torch.eye(30), torch.cat([edges, edges.flip(0)], 1), y=nodes % 2, **masks)
    Path("a.txt").write_text(lines(RING))
    np.save("x.npy", np.eye(30))
    assert id_of(data) == id_of("a.txt", task="link", features="x.npy")
    made = api.split(data, task="node")
    assert made[made.part == "valid"]["node"].tolist() == [str(n) for n in range(1, 30, 3)]
    assert api.train(data, "common-neighbours")["status"].tolist() == ["done"]
    with pytest.raises(InputError, match="this is a dict"):
        api.split({"user": [1]})
