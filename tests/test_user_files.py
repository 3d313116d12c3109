import gzip
from pathlib import Path

import pytest

from negbench.data.tables import Reading, read_table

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
    "dates": table([(*row[:3], f"2024-02-{int(row[3]) - 99:02} 10:00") for row in ROWS]),
}


@pytest.fixture
def split_of(cli):
    def run(text, options="", name="data.csv"):
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return cli(f"split --json --dataset {name} {options}")

    return run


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
    assert split_of(unusual).refused("line 1", "--columns")
    assert split_of(unusual, f"--columns {columns}").one["id"] == split_of(CLEAN).one["id"]


def test_ids_are_text_and_come_back_as_written(split_of):
    ids = ["nan", "NA", "null", "007", "7", "7.0", "1e3", "=1+1", "é 漢", "#1", 'a "b", c']
    quoted = ['"' + text.replace('"', '""') + '"' for text in ids]
    made = split_of(table([(u, i) for u in quoted for i in quoted], HEADER[:2]), "--export out").one
    assert (made["counts"]["users"], made["counts"]["items"]) == (11, 11)
    rows, _ = read_table(Path("out/train.tsv"), Reading())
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
        (CLEAN + 'u1,"open,5,1\n', "", ["line 98", "quote"]),
        (CLEAN + 'u1,"open,5,1\nu2,12" vinyl,5,1\n', "", ["line 98", "quote"]),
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
        (CLEAN, "--columns person,thing", ["person, thing"]),
        (CLEAN, "--columns 1,9", ["4 columns"]),
        (CLEAN, "--split published", ["no published split"]),
    ],
    ids=range(20),
)
def test_a_bad_file_gets_one_message_that_names_the_cause(text, options, words, split_of):
    assert split_of(text, options).refused(*words)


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
