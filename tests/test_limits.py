"""Data past a stated limit is refused."""

import gzip
import os
import zipfile
from pathlib import Path

import pandas as pd
import pytest


def test_a_file_over_the_limit_is_refused_before_it_is_read(cli, monkeypatch):
    monkeypatch.setattr("negbench.data.sources.digest_files", None)
    with Path("a.csv").open("wb") as file:
        file.truncate(2**31 + 1)
    assert cli("split --dataset a.csv").refused("a.csv", "2,147,483,648 bytes")


def test_a_pipe_is_refused_and_not_waited_for(cli):
    os.mkfifo("a.csv")
    assert cli("split --dataset a.csv").refused("pipe")


def test_a_small_file_that_unpacks_past_the_limit(cli, monkeypatch):
    monkeypatch.setattr("negbench.data.user_files.formats.file.MAX_BYTES", 100_000)
    monkeypatch.setattr("negbench.data.user_files.formats.file.MAX_FIELDS", 100_000)
    Path("a.gz").write_bytes(gzip.compress(b"1,2\n" * 25_001))
    pd.DataFrame({"user": [1] * 50_001, "item": 2}).to_parquet("a.parquet")
    for name in ("a.gz", "a.parquet"):
        assert cli("split --dataset", name).refused("unpacks", "100,000")


@pytest.mark.parametrize(
    ("fields", "limit"), [(50_001, "50,000 columns"), (10**6 + 1, "characters")]
)
def test_a_line_past_the_limits(fields, limit, cli):
    Path("a.csv").write_text(",".join("1" * fields))
    assert cli("split --dataset a.csv").refused(limit)


def test_packed_rows_are_counted_before_any_is_parsed(cli, monkeypatch):
    monkeypatch.setattr("negbench.data.user_files.formats.file.MAX_ROWS", 10_000)
    monkeypatch.setattr("negbench.data.user_files.formats.opening.open_delimited", None)
    Path("a.gz").write_bytes(gzip.compress(b"1,2\n" * 25_000))
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", b"1,2\n" * 25_000)
    for name in ("a.gz", "a.zip"):
        assert cli("split --dataset", name).refused("unpacks", "10,000 rows")
