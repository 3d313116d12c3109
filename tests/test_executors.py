"""The three executors give the same numbers, and outlive their workers."""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
import torch

from negbench.results.store import RunStore
from negbench.studies.executors.execution import Execution
from tests.test_studies import EXAMPLE, write_study

# Kills its own process in mid-run, once for each entry of the folder `lives`.
DYING = """

class Dying(SemiHard):
    def end_epoch(self, model):
        import contextlib, os, pathlib
        for life in pathlib.Path({lives!r}).iterdir() if self.epoch == 1 else ():
            with contextlib.suppress(FileNotFoundError):
                life.rmdir()
                os.kill(os.getpid(), 9)
"""

CLUSTER = """
import socket, sys
from ray.cluster_utils import Cluster
with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
cluster = Cluster()
for head in (True, False):
    extra = dict(include_dashboard=False, no_monitor=True, ray_client_server_port=port, num_gpus=1)
    extra |= dict(_system_config=dict(enable_metrics_collection=False))
    cluster.add_node(num_cpus=1, object_store_memory=10**8, **(extra if head else {}))
cluster.wait_for_nodes()
print(cluster.address, f"ray://127.0.0.1:{port}", flush=True)
sys.stdin.read()
cluster.shutdown()
"""

# The command, and then through its connection the process ids of two calls on a GPU.
ON_RAY = """
import os, sys
from negbench.cli.main import main
from negbench.studies.executors.cluster import ray, remote
try:
    main(sys.argv[1:])
finally:
    assert ray.is_initialized()  # or the next call would start a Ray of its own
    task = remote(lambda: os.getpid(), 1, "cuda")
    assert ray.get(task.remote()) != ray.get(task.remote()), "a GPU's worker was used again"
"""


@pytest.fixture
def expected(cli):
    """The rows of a study run in this process."""
    Path("lives").mkdir()
    Path("own.py").write_text(
        EXAMPLE.read_text() + DYING.format(lives=str(Path("lives").absolute()))
    )
    write_study(models=["lightgcn", "ease"], samplers=["debiased", "own.py:Dying"])
    return figures(cli("reproduce s.yaml --threads 1 --device cpu --json --runs here").lines)


def give_lives(n):
    """Folders, since a file that the plug-in read would be an input of its runs."""
    for life in range(n):
        Path("lives", str(life)).mkdir()


def figures(rows):
    return [(row["label"], row["mean"], row["std"], row["ids"]) for row in rows]


def test_a_pool_gives_the_same_numbers_though_a_worker_dies(expected, cli):
    give_lives(1)
    assert (
        figures(cli("reproduce s.yaml --jobs 2 --threads 1 --device cpu --json").lines) == expected
    )
    assert not any(Path("lives").iterdir())


def test_a_run_that_always_kills_its_process_fails_alone(expected, train, monkeypatch):
    monkeypatch.setattr("negbench.studies.executors.local.ATTEMPTS", 1)
    give_lives(3)
    outcome = train("--sampler own.py:Dying,uniform --jobs 2 --json")
    died, done = map(json.loads, outcome.out.splitlines())
    assert (outcome.code, done["status"]) == (1, "done") and "process died" in died["reason"]


def test_a_killed_study_leaves_no_workers_and_goes_on_where_it_was(cli):
    write_study(seeds=20)
    command = "reproduce s.yaml --threads 1 --device cpu --json"
    with subprocess.Popen(
        [sys.executable, "-m", "negbench", *command.split(), "--jobs", "2"]
    ) as process:
        while process.poll() is None and not list(Path().glob("runs/*/record.json")):
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert process.returncode == -signal.SIGKILL and workers
    _, left = psutil.wait_procs(workers, timeout=10)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
    finished = len(list(Path().glob("runs/*/record.json")))
    assert 0 < finished < 40 and cli(command).err.count(" done: ") == 40 - finished


@pytest.fixture
def ray_addresses(tmp_path, monkeypatch):
    """Two nodes on loopback, which cannot see the command's cache or working folder.

    The head claims a GPU, which is enough for Ray to schedule by.
    """
    pytest.importorskip("ray")
    elsewhere = tmp_path / "nodes"
    elsewhere.mkdir()
    # Without this file, Ray asks cloud metadata servers where it is, even with reporting off.
    (elsewhere / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system: loopback only
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Even then it reports that reporting is off, unless the address is one that cannot be used.
    monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "nowhere")
    monkeypatch.setenv("RAY_worker_niceness", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(16))
    sockets = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # tmp_path is too long
    monkeypatch.setenv("RAY_TMPDIR", sockets.name)
    environment = os.environ | {"HOME": str(elsewhere), "NEGBENCH_HOME": str(elsewhere / "cache")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", CLUSTER], cwd=elsewhere, env=environment, **pipes
    ) as cluster:
        node, client = cluster.stdout.readline().split()
        assert node.startswith("127.0.0.1:")
        yield node, client
        cluster.communicate(timeout=60)
    sockets.cleanup()
    assert not (elsewhere / "cache").exists() and not (elsewhere / "runs").exists()


def test_a_ray_cluster_gives_the_same_numbers_though_a_worker_dies(expected, ray_addresses, cli):
    def on_ray(address, command):
        arguments = [*command.split(), "--device", "cpu", "--json", "--ray", address]
        words = [sys.executable, "-c", ON_RAY, *arguments]
        for _ in range(3):  # now and then Ray's own server dies as it starts, before any run
            done = subprocess.run(words, capture_output=True, text=True, timeout=400)
            if "Starting Ray client server failed" not in done.stderr:
                break
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    node, client = ray_addresses
    give_lives(1)
    assert figures(on_ray(client, "reproduce s.yaml")) == expected
    assert not any(Path("lives").iterdir())
    record = cli("list runs --json").lines[0]
    assert cli("evaluate --device cpu --json", record["id"]).one["metrics"] == record["metrics"]
    assert on_ray(node, "train --model most-popular")[0]["status"] == "done"


def test_a_nodes_address_from_outside_is_answered_with_the_clients(cli, monkeypatch):
    def init(*arguments, **options):
        raise RuntimeError("No node info found matching attributes: ''.")

    monkeypatch.setattr(pytest.importorskip("ray"), "init", init)
    monkeypatch.setattr(sys, "stdout", sys.stdout)
    assert cli("train --ray 127.0.0.1:6379").refused("No node info", "ray://HEAD:10001")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no CPU affinity here")
def test_threads_are_shared_out_from_the_cores_that_affinity_allows(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        threads = [Execution(RunStore(Path()), jobs=n)._local_threads() for n in (1, 2)]
    finally:
        os.sched_setaffinity(0, allowed)
    assert threads == [1, 1]
