import gzip
import itertools
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

from negbench.data.user_files.interactions import read_interactions
from tests.reading import rows_of

ROWS = [
    (f"u{u}", f"i{(3 * u + i) % 17}", str(1 + i % 5), str(100 + i))
    for u in range(12)
    for i in range(8)
]
HEADER = ("user_id", "item_id", "rating", "timestamp")


def table(rows=ROWS, header=HEADER, separator=",", newline="\n"):
    return "".join(separator.join(row) + newline for row in ([header] if header else []) + rows)


CLEAN = table()
SPELLINGS = {
    "tabs": table(separator="\t"),
    "semicolons": table(separator=";"),
    "pipes": table(separator="|"),
    "spaces": table(separator="  "),
    "double colons": table(header=None, separator="::"),
    "padded": table(separator=" , "),
    "no header": table(header=None),
    "crlf": table(newline="\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "letter case": table(header=("UserID", "Movie ID", "Rating", "TIMESTAMP")),
    "column order": table([row[::-1] for row in ROWS], HEADER[::-1]),
    "row order": table(ROWS[::-1]),
    "quoted": table([tuple(f'"{cell}"' for cell in row) for row in ROWS]),
    "title": 'Ratings, "all" of them, March, final, v2, really\n\n' + CLEAN,
    "comments": "# user item pairs\n# second line\n" + table(header=None, separator="\t"),
    "empty rows": ",,,\n" + CLEAN.replace("u5,", "\n,,,\nu5,") + "\n\n",
    "trailing separators": table(newline=",\n"),
    "no last newline": CLEAN.rstrip(),
    "header twice": table(ROWS[:40]) + table(ROWS[40:]),
    "files joined with their marks": "\ufeff" + table(ROWS[:40]) + "\ufeff" + table(ROWS[40:]),
    "recbole": table(
        header=("user_id:token", "item_id:token", "rating:float", "timestamp:float"), separator="\t"
    ),
    "comments below": table(ROWS[:9], None, " ") + "# u1 i1 5 1\n" + table(ROWS[9:], None, " "),
    "header in a comment": "#\t" + table(separator="\t"),
    "row numbers": table([(str(n), *row) for n, row in enumerate(ROWS)], ("#", *HEADER), "\t"),
    "long licence": "# All rights, and more, reserved\n" * 300 + CLEAN,
    "title with both names": "User, item\n" + table(separator="\t"),
    "title above double colons": "Ratings, March\n" + table(separator="::"),
    "rule under the header": table([("---",) * 4, *ROWS], separator=" | "),
    "key of the ratings": table(
        [(str(n), *row) for n, row in enumerate(ROWS)], ("rating_id", *HEADER)
    ),
    "padded quotes": table([tuple(f'"{cell}"' for cell in row) for row in ROWS], separator=" , "),
    "totals": CLEAN + "Total,17,276,\n",
    "decimal commas": table([(u, i, f"{r},0", f"45{t},125") for u, i, r, t in ROWS], separator=";"),
    "dates": table([(*row[:3], f"2024-02-{int(row[3]) - 99:02} 10:00") for row in ROWS]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_as_people_save_it_gives_the_clean_files_split(spelling, split_of):
    options = "--split leave-one-out --min-rating 2"
    assert split_of(SPELLINGS[spelling], options).one["id"] == split_of(CLEAN, options).one["id"]


def test_gzip(split_of):
    assert (
        split_of(gzip.compress(CLEAN.encode()), name="a.csv.gz").one["id"]
        == split_of(CLEAN).one["id"]
    )


@pytest.mark.parametrize("columns", ["who,what", "item=what,user=Who", "1,2"])
def test_columns_settle_an_unusual_header(columns, split_of):
    unusual = table(header=("who", "what", "x", "y"))
    expected = split_of(CLEAN, "--split random").one["id"]
    assert split_of(unusual).refused("who=", "--columns")
    assert split_of(unusual, f"--columns {columns}").one["id"] == expected


def test_ids_are_text_and_come_back_as_written(split_of):
    ids = ["nan", "NA", "null", "007", "7", "7.0", "1e3", "=1+1", "é 漢", "#1", 'a "b", c']
    quoted = ['"' + text.replace('"', '""') + '"' for text in ids]
    made = split_of(table([(u, i) for u in quoted for i in quoted], HEADER[:2]), "--export out").one
    assert (made["counts"]["users"], made["counts"]["items"]) == (11, 11)
    rows, _ = rows_of("out/train.tsv")
    assert set(rows["user"]) == set(rows["item"]) == set(ids)


def test_every_dropped_row_is_counted(split_of):
    extra = "u1,,5,1\n,i1,5,1\nu0,i1,5,999\nu0,i16,,1\n"
    made = split_of(CLEAN + extra, "--min-rating 2").one
    assert made["dropped"] == {
        "no user or no item": 2,
        "no rating": 1,
        "rating too low": 24,
        "repeated pair": 1,
    }
    assert sum(made["counts"][part] for part in ("train", "valid", "test")) == 96 - 24


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", "", ["no rows"]),
        ("user,item\n", "", ["no rows"]),
        ("one\ntwo\n", "", ["not a table"]),
        ("user,item\na,b\n", "", ["too small"]),
        (CLEAN.encode("utf-16"), "", ["UTF-8"]),
        (CLEAN.encode() + b"u1,caf\xe9,5,1\n", "", ["UTF-8"]),
        (CLEAN + "u1,Good, The,5,1\n", "", ["line 98", "field"]),
        (CLEAN + "u1,Good, Bad, Ugly,5,1\n", "", ["line 98", "field"]),
        (CLEAN + 'u1,"two\nlines",5,1\n', "", ["line 98", "line break"]),
        (CLEAN + "u1,i1,0,1\n", "", ["line 98", "--min-rating"]),
        (CLEAN + "u1,i1,good,1\n", "--min-rating 3", ["line 98", "'good'"]),
        (CLEAN + "u1,i1,5,soon\n", "--split temporal", ["line 98", "'soon'"]),
        (table([("a", "b", "1", "01/02/2024")]), "--split temporal", ["line 2", "01/02/2024"]),
        (table([r[:2] for r in ROWS], HEADER[:2]), "--split temporal", ["timestamps"]),
        (table(header=("account", "product_id", "source", "t")), "", ["--columns"]),
        (
            table([*ROWS, ("u1", "i1", "0", "1")], ("who", "what", "clicked", "t")),
            "--columns 1,2",
            ["--min-rating"],
        ),
        (CLEAN + "u1,9.78031E+12,5,1\n", "", ["line 98", "rounded"]),
        (CLEAN + 'u1,i1,"1,200",1\n', "--min-rating 2", ["line 98", "thousands"]),
        ("#python,ann\n" + table([r[:2] for r in ROWS], None), "", ["line 1", "comment or a row"]),
        ("1\t2\t3\t4\t5\n2\t3\n3\t4\t5\n4\t5\t6\t7\n", "", ["--format adjacency"]),
        ("My graph\n1 2 3\n2 3\n3 4\n", "--format adjacency", ["line 1", "title"]),
        (gzip.compress(CLEAN.encode())[:-20], "", ["gzip"]),
        (CLEAN, "--min-interactions 9", ["leaves none"]),
        (CLEAN, "--columns person,thing", ["person, thing"]),
        (CLEAN, "--columns 1,9", ["4 columns"]),
        (CLEAN, "--split published", ["no published split"]),
    ],
    ids=itertools.count(),
)
def test_a_bad_file_gets_one_message_that_names_the_cause(text, options, words, split_of):
    assert split_of(text, options).refused(*words)


@pytest.mark.parametrize("name", ["a.parquet", "a.parquet.gz", "a.snappy.PARQUET"])
def test_parquet_gives_the_split_of_the_same_rows_as_text(name, split_of):
    rows = [(u[1:], i, r, t) for u, i, r, t in ROWS] + [("", "i1", "5", "1")]
    frame = pd.DataFrame(rows, columns=HEADER).assign(
        user_id=lambda f: pd.to_numeric(f.user_id),  # floats, as pandas holds numbers with a gap
        item_id=lambda f: f.item_id.astype("category"),
        timestamp=lambda f: pd.to_datetime(f.timestamp.astype(int), unit="D", utc=True),
        tags=[["a", "b"]] * len(rows),
    )
    content = frame.iloc[::-1, ::-1].to_parquet()
    options = "--split leave-one-out --min-rating 2"
    made = split_of(gzip.compress(content) if name.endswith("gz") else content, options, name).one
    expected = split_of(table(rows), options).one
    assert (made["id"], made["dropped"]) == (expected["id"], expected["dropped"])


def test_parquet_keeps_every_digit_of_an_id_and_names_what_is_wrong(split_of):
    frame = pd.DataFrame(
        {"who": pd.array([2**62 + 1, None], "Int64"), "what": "x", "tags": [[1], [2]]}
    )
    assert split_of(frame.to_parquet(), "", "a.parquet").refused("who=", "what=", "--columns")
    for columns in ("who,what", "1,2"):
        rows, _ = rows_of("a.parquet", columns=columns)
        assert rows["user"].tolist() == [str(2**62 + 1)]
    assert split_of(frame.to_parquet(), "--columns who,tags", "a.parquet").refused("'tags'")
    assert split_of(frame.to_parquet()[:-9], "", "a.parquet").refused("whole Parquet")


def test_recboles_split_files_and_its_names_in_columns(cli):
    header = ("who:token", "what:token", "label:float", "timestamp:float")
    for part, rows in (("train", ROWS[::2]), ("test", ROWS[1::2])):
        Path(f"toy.{part}.inter").write_text(table(rows, header, "\t"))
    Path("._toy.train.inter").write_bytes(b"\0")  # as macOS leaves them
    assert cli("split --json --dataset . --columns who,what").one["counts"]["test"] == 48


def dated(spelling, hours=61):
    """ROWS at rising times over a new year, where the order of day and month matters."""
    start = datetime(2023, 12, 3, 9, 5)
    times = (start + timedelta(hours=hours * index) for index in range(len(ROWS)))
    rows = [(*row[:3], spelling.format(time)) for row, time in zip(ROWS, times, strict=True)]
    return table(rows, separator=";")


@pytest.mark.parametrize(
    "spelling",
    [
        "{:%Y-%m-%dT%H:%M:%S.%f+01:00}",
        "{:%Y-%m-%d %H:%M:%S UTC}",
        "{:%Y/%m/%d}",
        "{:%Y%m%d}",
        "{:%d/%m/%Y %H:%M}",
        "{:%d.%m.%Y, %H:%M:%S}",
        "{:%m-%d-%Y}",
        "{0.month}/{0.day}/{0:%y} {0.hour}:{0:%M}",
        "{:%m/%d/%Y %I:%M:%S %p}",
        "{:%d-%b-%y}",
        "{:%B %d, %Y %I:%M %p}",
        "{:%a, %d %b %Y %H:%M:%S GMT}",
        "{:%a %b %d %H:%M:%S +0000 %Y}",
    ],
)
def test_dates_that_can_be_read_one_way_only(spelling):
    Path("a.csv").write_text(dated(spelling))
    times = rows_of("a.csv", times="yes")[0]["time"]
    assert times.is_monotonic_increasing and times.is_unique and len(times) == len(ROWS)


@pytest.mark.parametrize(
    ("spelling", "hours", "order"),
    [
        ("{:%d/%m/%Y %H:%M}", 2, "day-first"),
        ("{:%m/%d/%Y %I:%M %p}", 2, "month-first"),
        ("{:%d.%m.%y}", 61, "day-first"),
        ("{:%y-%m-%d}", 61, "year-first"),
    ],
)
def test_ambiguous_dates_are_refused_until_their_order_is_given(spelling, hours, order, split_of):
    text, options = dated(spelling, hours), "--split leave-one-out"
    assert split_of(text, options).refused("line 2", "--date-order")
    expected = split_of(dated("{}", hours), options).one["id"]
    assert split_of(text, f"{options} --date-order {order}").one["id"] == expected


@pytest.mark.parametrize(
    "time", ["12/31/2024", "30/02/2024", "now", "10:30", "5 March", "March 2024", "1700000000"]
)
def test_a_time_unlike_the_others_is_named(time, split_of):
    text = dated("{:%d/%m/%Y}") + f"u1;i1;5;{time}\n"
    assert split_of(text, "--split temporal").refused("line 98", time)


def test_min_interactions_goes_on_until_nobody_falls_short(split_of):
    # Once `rare` is gone, `x` has one item; once `x` is gone, `shared` has one user; and so on.
    chain = "x,rare,5,1\nx,shared,5,1\ny,shared,5,1\ny,i1,5,1\ny,i1,5,2\n"
    made = split_of(CLEAN + chain, "--min-interactions 2").one
    assert made["id"] == split_of(CLEAN).one["id"]
    assert made["dropped"] == {"repeated pair": 1, "too few interactions": 4}
    assert made["protocol"]["min_interactions"] == 2


def test_in_a_users_split_test_pairs_do_not_lift_anyone_over_min_interactions(cli):
    Path("train.csv").write_text(CLEAN + "x,i1,5,1\n")
    Path("test.csv").write_text("user,item\nx,i2\nx,i3\nu0,i16\n")
    made = cli("split --json --dataset . --min-interactions 2").one
    assert (made["counts"]["users"], made["dropped"]) == (12, {"too few interactions": 3})


def test_a_file_that_grows_while_it_is_read_is_refused(split_of, monkeypatch):
    def growing(parts, reading):
        Path("data.csv").write_text(CLEAN + "u1,new,5,1\n")
        return read_interactions(parts, reading)

    monkeypatch.setattr("negbench.data.sources.read_interactions", growing)
    assert split_of(CLEAN).refused("changed while")


def test_an_edited_file_is_split_again(split_of):
    assert split_of(CLEAN).one["id"] != split_of(CLEAN + "u1,new,5,1\n").one["id"]


def test_an_export_reads_back_as_the_same_split(split_of, cli):
    made = split_of(CLEAN, "--export out").one
    assert cli("split --json --dataset out").one["id"] == made["id"]


def test_an_export_overwrites_nothing(split_of):
    Path("test.tsv").write_text("mine")
    assert split_of(CLEAN, "--export .").refused("test.tsv")
    assert Path("test.tsv").read_text() == "mine"
    assert not Path("train.tsv").exists()


def test_a_pair_on_both_sides_of_a_users_split_is_not_scored(cli):
    Path("train.csv").write_text(table(ROWS[::2]))
    Path("test.csv").write_text(table(ROWS[1::2] + ROWS[:10:2]))
    outcome = cli("split --json --dataset .")
    assert outcome.one["counts"]["test"] == 48
    assert outcome.one["dropped"] == {"also in an earlier part": 5}
    assert "5 (also in an earlier part)" in outcome.err


def test_adjacency_lines_and_a_user_without_items(cli):
    Path("train.txt").write_text("".join(f"{u} 0 1 2 3 {8 + u}\n" for u in range(3)))
    Path("test.txt").write_text("0 4 7\n1 \n2 5\n")
    assert cli("split --dataset .").refused("--format adjacency")
    record = cli("train --dataset . --format adjacency --model most-popular --json").one
    assert record["data"]["counts"]["test"] == 3
    assert record["metrics"]["test"]["recall@20"] == 1, "user 1 must not count as a zero"


def test_a_users_folder_never_takes_a_built_in_name(split_of):
    Path("movielens").mkdir()
    Path("movielens/train.csv").write_text(table(ROWS[::2]))
    Path("movielens/test.csv").write_text(table(ROWS[1::2]))
    assert split_of("", "--dataset ./movielens").one["dataset"] == "./movielens"
