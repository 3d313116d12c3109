"""Kills, Ctrl-C, full disks, damaged files and rival commands lose no finished work."""

import errno
import functools
import io
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import torch

from negbench.core.files import home, write_atomically
from negbench.core.tensors import read_tensors, write_tensors
from negbench.errors import DamagedError, DivergedError
from negbench.training.loop import Trainer

ROWS = "".join(f"{u},{(u * u + i * i) % 60}\n" for u in range(30) for i in range(12))
GRID = "train --dataset a.csv --model mf --sampler uniform,dns --epochs 2 --device cpu --json"
ONE = "train --dataset a.csv --model mf --sampler dns --epochs 4 --device cpu --json"


@pytest.fixture(autouse=True)
def checkpoint_every_epoch(isolated, monkeypatch):
    monkeypatch.setattr("negbench.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
    Path("a.csv").write_text(ROWS)


def numbers(records):
    return [(r["id"], r["metrics"], [epoch["loss"] for epoch in r["history"]]) for r in records]


def files():
    paths = (path for folder in ("home", "runs") for path in Path(folder).rglob("*"))
    return {path: path.read_bytes() for path in paths if path.is_file() and path.name != ".lock"}


def put_back(stored):
    for folder in ("home", "runs"):
        shutil.rmtree(folder, ignore_errors=True)
    for path, content in stored.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def flip(path, position):
    content = bytearray(path.read_bytes())
    content[position] ^= 1
    path.write_bytes(content)


def assert_the_grid_ends_as(expected, cli):
    finished = len(list(Path().glob("runs/*/record.json")))
    outcome = cli(GRID)
    assert numbers(outcome.lines) == numbers(expected) and "damaged" not in outcome.err
    assert sum(record["reused"] for record in outcome.lines) == finished
    assert not list(Path().glob("runs/*/*.partial"))
    last = outcome.lines[-1]
    assert cli("evaluate --device cpu --json", last["id"]).one["metrics"] == last["metrics"]


def test_a_kill_at_any_moment(cli):
    """A kill leaves the disk as it was after some system call, so each such state is tried."""
    expected = cli(GRID).lines
    put_back({})
    states = [{}]

    def watch(frame, event, function):
        on_a_file = event == "c_return" and (
            isinstance(getattr(function, "__self__", None), io.BufferedWriter)
            or function in (io.open, os.replace, os.rename, os.unlink)
        )
        if on_a_file and (state := files()) != states[-1]:
            states.append(state)

    sys.setprofile(watch)
    try:
        cli(GRID)
    finally:
        sys.setprofile(None)
    assert any(path.name == "checkpoint.safetensors" for state in states for path in state)
    for state in states:
        put_back(state)
        assert_the_grid_ends_as(expected, cli)


def test_a_disk_that_fills_at_any_write(cli, monkeypatch):
    expected = cli(GRID).lines
    for room in itertools.count():
        put_back({})
        writes = itertools.count()

        def fsync(file, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            outcome = cli(GRID)
        if outcome.code == 0:
            break
        assert outcome.refused("No space left", "home" if room < 3 else "runs")
        assert not [path for path in files() if path.suffix == ".partial"]
        assert_the_grid_ends_as(expected, cli)
    assert room > 10


@pytest.fixture
def stopped_by(cli, monkeypatch):
    """Runs ONE until `error` is raised in its third epoch."""
    run_epoch = Trainer.run_epoch

    def run(error, options=""):
        def failing(self, validated):
            if len(self.state.progress.history) == 2:
                raise error
            run_epoch(self, validated)

        with monkeypatch.context() as patch:
            patch.setattr(Trainer, "run_epoch", failing)
            return cli(f"{ONE} {options}")

    return run


def test_ctrl_c_in_compiled_code_is_no_failure_of_the_run(stopped_by):
    error = SystemError("returned a result with an exception set")
    error.__context__ = KeyboardInterrupt()
    assert stopped_by(error).code == 130
    assert not list(Path().glob("runs/*/record.json"))


def test_running_out_of_memory_loses_neither_the_checkpoint_nor_an_earlier_result(stopped_by, cli):
    assert stopped_by(torch.OutOfMemoryError()).code == 1
    resumed = cli(ONE)
    assert "Resuming after epoch 2" in resumed.err
    assert stopped_by(torch.OutOfMemoryError(), "--force").code == 1
    assert cli(ONE).one == resumed.one | {"reused": True}


def test_force_resumes_after_an_interruption_and_otherwise_starts_over(stopped_by, cli):
    assert stopped_by(KeyboardInterrupt()).code == 130
    assert "Resuming" not in cli(f"{ONE} --force").err
    assert stopped_by(KeyboardInterrupt(), "--force").code == 130
    resumed = cli(f"{ONE} --force")
    assert "interrupted --force: 1 of 1" in resumed.err
    assert "Resuming after epoch 2" in resumed.err and not resumed.one["reused"]
    again = cli(f"{ONE} --force")
    assert "Resuming" not in again.err and not again.one["reused"]
    assert numbers(again.lines) == numbers(resumed.lines)


def test_an_interrupted_force_that_a_plain_command_finished_is_forgotten(stopped_by, cli):
    cli(ONE)
    assert stopped_by(KeyboardInterrupt(), "--seeds 2 --force").code == 130
    next(Path("runs").glob("*/record.json")).with_name("retraining").unlink()  # as if it was done
    cli(f"{ONE} --seeds 2")
    assert not any(record["reused"] for record in cli(f"{ONE} --seeds 2 --force").lines)


def test_a_forced_run_that_diverges_leaves_the_earlier_result(stopped_by, cli):
    first = cli(ONE).one
    assert stopped_by(DivergedError("lost"), "--force").code == 1
    assert cli(ONE).one == first | {"reused": True}


def test_a_flipped_bit_in_a_checkpoints_tensors_is_not_trained_on(stopped_by, cli):
    expected = cli(f"{ONE} --runs unbroken").lines
    stopped_by(KeyboardInterrupt())
    (path,) = Path().glob("runs/*/checkpoint.safetensors")
    flip(path, path.stat().st_size // 2)
    outcome = cli(ONE)
    assert "damaged" in outcome.err and numbers(outcome.lines) == numbers(expected)


def test_no_flipped_bit_or_lost_end_changes_what_a_tensor_file_holds():
    path, weights = Path("t.safetensors"), torch.arange(6.0).view(2, 3)
    write_tensors(path, {"w": weights}, progress="12")
    whole = path.read_bytes()
    for position in range(len(whole)):
        path.write_bytes(whole[:position])
        with pytest.raises(DamagedError):
            read_tensors(path)
        path.write_bytes(whole)
        flip(path, position)
        try:
            tensors, metadata = read_tensors(path)
        except DamagedError:
            continue
        # Only the checksum's own name can change unnoticed.
        assert torch.equal(tensors["w"], weights) and metadata["progress"] == "12"


def test_damaged_weights_and_scores_of_users_are_never_used(cli):
    record = cli(GRID).lines[-1]
    for name in ("weights", "users"):
        flip(Path("runs", record["id"], f"{name}.safetensors"), -2)
    assert cli("evaluate", record["id"]).refused("weights.safetensors", "--force")
    report = cli("report --against uniform")
    assert report.code == 0 and "users.safetensors is damaged" in report.err


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace('"recall@20": 0.', '"recall@20": 0.9'),
        lambda text: text.replace('"metrics"', '"metrjcs"'),
        lambda text: text.replace('"format": 2', '"format": 0'),
        lambda text: "\0" * len(text),
        lambda text: "[" * 100_000,
    ],
    ids=["digit", "key", "format", "zeros", "nesting"],
)
def test_a_damaged_record_is_never_reported(damage, cli):
    expected = cli(GRID).lines
    path = Path("runs", expected[0]["id"], "record.json")
    path.write_text(damage(path.read_text()))
    listed = cli("list runs --json")
    assert len(listed.lines) == 1 and "damaged" in listed.err
    again = cli(GRID).lines
    assert numbers(again) == numbers(expected) and [r["reused"] for r in again] == [False, True]


def test_damaged_evaluation_negatives_are_made_again(cli):
    record = cli("train --dataset a.csv --task link --model adamic-adar --json").one
    command = f"evaluate {record['id']} --negatives uniform"
    cli(command)
    (path,) = home().rglob("negatives-*")
    whole = read_tensors(path)[0]
    flip(path, -8)
    assert cli(command).code == 0
    assert all(torch.equal(whole[part], again) for part, again in read_tensors(path)[0].items())


def start(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    arguments = [sys.executable, "-m", "negbench", *command.split()]
    # Tests that a shell runs in the background ignore Ctrl-C, and a child would inherit that.
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(arguments, start_new_session=True, preexec_fn=listen, **pipes)


def test_two_commands_on_one_cache_and_store_train_each_run_once(cli):
    command = f"{GRID} --seeds 6 --threads 1"
    processes = [start(command), start(command)]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    first, second = (list(map(json.loads, out.splitlines())) for out, _ in outputs)
    assert numbers(first) == numbers(second) == numbers(cli(f"{command} --runs alone").lines)
    assert all(a["reused"] != b["reused"] for a, b in zip(first, second, strict=True))


def test_ctrl_c_while_workers_start_ends_them_all_without_a_traceback():
    process = start(f"{GRID} --jobs 2 --threads 1 --epochs 9999 --set patience=9999")

    def workers():
        children = psutil.Process(process.pid).children()
        return [child for child in children if child.memory_info().rss > 50e6]

    while process.poll() is None and len(workers()) < 2:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
    _, errors = process.communicate(timeout=120)  # the workers hold this pipe too
    assert process.returncode == 130 and "Traceback" not in errors, errors


def test_writing_over_a_file_keeps_its_link_and_its_permissions():
    Path("private.md").touch(0o600)
    Path("link.md").symlink_to("private.md")
    write_atomically(Path("link.md"), "new")
    assert Path("link.md").is_symlink() and Path("private.md").read_text() == "new"
    assert Path("private.md").stat().st_mode & 0o777 == 0o600
