"""Fetching from a server on loopback, and importing with --from."""

import gzip
import hashlib
import io
import os
import pickle
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from negbench.core.files import home
from negbench.data.builtin.cache import obtain
from negbench.data.builtin.download import matches
from negbench.data.builtin.manifests import Manifest, manifests
from negbench.data.builtin.pickles import read_pickle
from negbench.data.builtin.readers import READERS
from negbench.errors import InputError

ROWS = "".join(f"{u}\t{(u + i) % 9}\t5\t{i}\n" for u in range(6) for i in range(4)).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


ARCHIVE = zipped({"toy/u.data": ROWS, "../../escaped": b"x"})
BODIES = {
    "page": b"<html>Sign in</html>",
    "other": ARCHIVE[::-1],
    "empty": b"",
    "gzipped": gzip.compress(ARCHIVE),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.script.pop(0) if self.server.script else "good"
        if answer == "silence":
            self.server.over.wait(5)
            return
        if answer == "hang up":
            return
        status = {"circle": 302, "moved": 301, "busy": 429}.get(answer, answer)
        if isinstance(status, int):
            self.send_response(status)
            self.send_header("Location", self.path if answer == "circle" else "/elsewhere")
            self.send_header("Retry-After", "7" if answer == "busy" else "soon")
            self.end_headers()
            return
        body = BODIES.get(answer, ARCHIVE)
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if answer == "page" else "application/zip")
        if answer in ("gzipped", "said to be gzipped"):
            self.send_header("Content-Encoding", "gzip")
        if answer not in ("half, unmeasured", "endless"):
            self.send_header("Content-Length", str(2**40 if answer == "huge" else len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.send_body(answer, body)

    def send_body(self, answer, body):
        if answer == "trickle":
            for byte in body:
                self.wfile.write(bytes([byte]))
                self.server.over.wait(0.02)
            return
        while answer == "endless":
            self.wfile.write(body)
        self.wfile.write(body[: len(body) // 2] if answer.startswith(("half", "stall")) else body)
        if answer == "stall":
            self.server.over.wait(5)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves the dataset `toy`, giving the answers in `script` before the good one."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script, server.asked, server.over = [], [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    Path("rows.tsv").write_bytes(ROWS)
    toy = Manifest(
        name="toy",
        summary="",
        task="recommend",
        split="leave-one-out",
        licence="none",
        downloads=[
            {
                "name": "toy.zip",
                "url": f"{server.url}/publisher/toy.zip",
                "checksum": f"md5:{hashlib.md5(ARCHIVE).hexdigest()}",
                "members": {"u.data": "toy/u.data"},
            }
        ],
        layouts=[
            {"reader": "table", "files": {"u.data": f"sha256:{hashlib.sha256(ROWS).hexdigest()}"}}
        ],
        counts={"users": 6, "items": 9, "pairs": 24},
        content=READERS["table"]([Path("rows.tsv")]).content(),
    )
    monkeypatch.setitem(manifests(), "toy", toy)
    monkeypatch.delenv("NEGBENCH_MIRROR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


def cached():
    return sorted(p.name for p in home().rglob("*") if p.is_file() and p.suffix != ".lock")


def test_train_fetches_once_and_unpacks_only_what_the_manifest_names(server, cli, tmp_path):
    for _ in range(2):
        record = cli("train --dataset toy --model most-popular --json").one
    assert server.asked == ["/publisher/toy.zip"]
    assert record["data"]["origin"] == "publisher"
    assert not list(tmp_path.rglob("escaped"))


def test_a_mirror_replaces_the_publisher(server, cli, monkeypatch):
    monkeypatch.setenv("NEGBENCH_MIRROR", f"{server.url}/mirror/")
    assert cli("download toy").code == 0
    assert server.asked == ["/mirror/toy/toy.zip"]


def test_a_page_then_half_the_file_then_success(server, cli):
    server.script = ["page", "half"]
    outcome = cli("download toy")
    assert outcome.code == 0
    assert "toy.zip: the server sent a web page" in outcome.err
    assert "toy.zip: it was cut short" in outcome.err
    assert cached() == ["source.json", "u.data"]


@pytest.mark.parametrize(
    ("answer", "cause", "attempts"),
    [
        ("page", "web page", 3),
        ("half", "cut short", 3),
        ("other", "checksum", 3),
        ("silence", "no answer", 3),
        ("stall", "no answer", 3),
        ("trickle", "bytes a second", 3),
        ("hang up", "connection failed", 3),
        ("half, unmeasured", "checksum", 3),
        ("empty", "empty", 3),
        ("said to be gzipped", "compressed", 3),
        ("huge", "limit", 1),
        ("endless", "limit", 1),
        ("circle", "redirects", 31),
        (503, "503", 3),
        (404, "404", 1),
    ],
)
def test_a_failure_names_the_address_and_caches_nothing(
    answer, cause, attempts, server, cli, monkeypatch
):
    server.script = [answer] * attempts
    with monkeypatch.context() as patch:
        patch.setattr("negbench.data.builtin.download.MAX_BYTES", 100_000)
        if answer in ("silence", "stall", "trickle"):
            patch.setattr("negbench.data.builtin.download.TIMEOUT_SECONDS", 0.2)
        assert cli("download toy").refused(f"{server.url}/publisher/toy.zip", cause, "toy --from")
    assert cached() == []
    assert cli("download toy").code == 0
    assert len(server.asked) == attempts + 1


def test_a_busy_server_is_waited_for_and_a_moved_or_gzipped_file_is_taken(server, cli, monkeypatch):
    pauses, server.script = [], ["busy", "moved", "gzipped"]
    monkeypatch.setattr("negbench.data.builtin.download.time.sleep", pauses.append)
    assert cli("download toy --json").one["origin"] == "publisher"
    assert (pauses, server.asked[-1]) == ([7], "/elsewhere")


def test_a_mirrors_password_is_never_shown(server, cli, monkeypatch):
    monkeypatch.setenv("NEGBENCH_MIRROR", server.url.replace("//", "//me:made-up@"))
    server.script = [403]
    outcome = cli("download toy")
    assert outcome.refused("403") and "made-up" not in outcome.err


def test_a_member_that_unpacks_past_the_limit_is_refused(server, cli, monkeypatch):
    monkeypatch.setattr("negbench.data.builtin.cache.MAX_BYTES", len(ROWS) - 1)
    assert cli("download toy").refused("toy/u.data", "bytes")
    assert cached() == []


def test_two_commands_fetch_once(server):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(obtain, [manifests()["toy"]] * 2)
    assert first == second and len(server.asked) == 1


def test_a_killed_download_and_a_damaged_receipt_need_no_cleaning_up(server, cli):
    cli("download toy")
    left = home() / f"datasets/.toy.{'0' * 32}.partial"
    left.mkdir()
    (left / "toy.zip").write_bytes(ARCHIVE[:9])
    (home() / "datasets/toy/source.json").write_text('{"format": 1, "ori')
    assert cli("download toy").code == 0
    assert cached() == ["source.json", "u.data"]


def test_a_cached_file_that_changed_is_fetched_again(server, cli):
    cli("download toy")
    (home() / "datasets/toy/u.data").write_bytes(ROWS[:-8])
    assert cli("split --dataset toy --json").one["counts"]["train"] == 12
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("name", "content", "origin"),
    [
        ("toy.zip", ARCHIVE, "publisher"),
        ("u.data", ROWS, "publisher"),
        ("u.data", b"".join(reversed(ROWS.splitlines(keepends=True))), "repacked"),
    ],
    ids=["archive", "member", "reordered"],
)
def test_from_takes_the_archive_its_member_or_a_repacking(name, content, origin, server, cli):
    Path(name).write_bytes(content)
    assert cli("download toy --from . --json").one["origin"] == origin
    assert cli("split --dataset toy --json").one["origin"] == origin
    assert server.asked == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("toy.zip", ARCHIVE[:-1], "checksum"),
        ("u.data", ROWS[:-8], "where it has"),
        ("u.data", ROWS.replace(b"0\t1\t", b"0\t8\t"), "other content"),
        ("other.txt", ROWS, "Expected: toy.zip; or u.data"),
    ],
    ids=["archive", "part", "edited", "missing"],
)
def test_wrong_files_are_refused_and_the_good_copy_stays(name, content, cause, server, cli):
    cli("download toy")
    Path(name).write_bytes(content)
    assert cli("download toy --from .").refused(cause)
    assert (home() / "datasets/toy/u.data").read_bytes() == ROWS


class Intruder:
    def __reduce__(self):
        return open, ("ran", "w")


def test_a_pickle_never_runs_code(cli):
    for name in ("train.pkl", "val.pkl", "test.pkl"):
        Path(name).write_bytes(pickle.dumps(Intruder()))
    assert cli("download movielens --from .").refused("train.pkl", "checksum")
    with pytest.raises(InputError, match="plain arrays"):
        read_pickle(Path("train.pkl"))
    assert not Path("ran").exists()


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_pickles_of_numbers_are_read_and_of_objects_refused(protocol):
    numbers = np.arange(6, dtype=">i4").reshape(3, 2)
    Path("a.pkl").write_bytes(pickle.dumps({"c": numbers, "f": numbers.T}, protocol))
    read = read_pickle(Path("a.pkl"))
    assert (read["c"].tolist(), read["f"].tolist()) == (numbers.tolist(), numbers.T.tolist())
    Path("a.pkl").write_bytes(pickle.dumps(numbers.astype(object), protocol))
    with pytest.raises(InputError, match="plain arrays"):
        read_pickle(Path("a.pkl"))


def test_a_git_blob_id_is_a_checksum():
    Path("a").write_bytes(b"hello\n")
    assert matches(Path("a"), "git-blob:ce013625030ba8dba906f756967f9e9ca394464a")
    assert not matches(Path("a"), "git-blob:" + "0" * 40)


@pytest.mark.parametrize("name", sorted(set(manifests()) - {"simulated"}))
def test_a_manifest_is_complete(name):
    manifest = manifests()[name]
    assert manifest.citation and manifest.licence and manifest.counts
    fetched = {name for file in manifest.downloads for name in file.members or [file.name]}
    assert fetched == set(manifest.layouts[0].files)
    assert all(layout.reader in READERS for layout in manifest.layouts)


def test_a_users_files_in_the_cache_folder_are_never_lost(server, cli):
    folder = home() / "datasets/toy"
    folder.mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    (folder / "u.data").write_text("mine too")
    assert cli("download toy").refused("u.data")
    (folder / "u.data").write_bytes(ROWS)
    assert cli("download toy --from", folder).code == 0
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("cache_too", [False, True])
def test_a_read_only_home_that_holds_the_data_is_enough(cache_too, server, cli, monkeypatch):
    cli("split --dataset toy")
    cache, access = Path("cache").absolute(), os.access
    before = sorted(home().rglob("*"))

    def as_another_user(path, mode):
        closed = Path(path).is_relative_to(home()) or (cache_too and path == cache)
        return access(path, mode) and not (closed and mode == os.W_OK)

    cache.mkdir()
    monkeypatch.setattr("negbench.core.files.user_cache_path", lambda name: cache)
    monkeypatch.setattr("negbench.core.files.os.access", as_another_user)
    monkeypatch.setenv("NEGBENCH_SCRATCH_HOME", "")
    for seed in (0, 1):
        record = cli(
            f"train --dataset toy --split random --split-seed {seed} --epochs 1 --json"
        ).one
        assert cli("evaluate", record["id"]).code == 0
    assert sorted(home().rglob("*")) == before and len(server.asked) == 1
    assert any(cache.iterdir()) != cache_too
