"""The Ray executor. Code, splits and results all travel through Ray, so no disk is shared."""

import logging
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import torch

from negbench.core import plugins
from negbench.core.files import PACKAGE, write_atomically
from negbench.core.progress import hide_bars
from negbench.data.splits.split import Split, stored_split
from negbench.errors import InputError
from negbench.results.identity import code_digest, plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies.executors.local import ATTEMPTS, lost
from negbench.training.job import Job
from negbench.training.runner import Runner

try:
    import ray
except ImportError as error:
    raise InputError("--ray needs negbench's ray extra: pip install '.[ray]'") from error

Files = dict[str, bytes]


class _ResultsOnly:
    """Standard output for the main thread alone: Ray's threads print their warnings there."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        in_main = threading.current_thread() is threading.main_thread()
        return getattr(self.stream if in_main else sys.stderr, name)


def _connect(address: str) -> None:
    if address == "local":
        raise InputError("--ray joins a cluster that is running. On one machine, use --jobs.")
    if ray.is_initialized():
        return
    sys.stdout = _ResultsOnly(sys.stdout)
    try:
        ray.init(
            address,
            runtime_env={"py_modules": [str(PACKAGE)], "excludes": ["__pycache__"]},
            logging_level=logging.WARNING,
        )
    except (ConnectionError, RuntimeError, ValueError) as error:
        advice = "" if "://" in address else " Outside its nodes, give --ray ray://HEAD:10001."
        cause = str(error).strip().rpartition("\n")[2].rstrip(".")
        raise InputError(
            f"Could not join the Ray cluster at {address}: {cause}.{advice}"
        ) from error


def device_kind(address: str, wanted: str) -> str:
    _connect(address)
    has_gpus = ray.cluster_resources().get("GPU", 0) > 0
    if wanted == "cuda" and not has_gpus:
        raise InputError("--device cuda was given, but the Ray cluster has no GPU.")
    return "cuda" if has_gpus and wanted != "cpu" else "cpu"


def remote(function: Callable[..., Any], threads: int, device: str) -> Any:
    """On a GPU each call gets a new process, since a CUDA error spoils its process for good."""
    placed = {"num_gpus": 1, "max_calls": 1} if device == "cuda" else {}
    return ray.remote(num_cpus=threads, max_retries=ATTEMPTS - 1, **placed)(function)


def on_cluster(
    jobs: Sequence[Job], store: RunStore, address: str, threads: int
) -> Iterator[Record]:
    _connect(address)
    try:
        yield from _records(jobs, store, threads)
    except ConnectionError as error:
        raise InputError(
            f"The connection to {address} was lost. Finished runs are stored, so the same "
            "command goes on from there."
        ) from error


def _records(jobs: Sequence[Job], store: RunStore, threads: int) -> Iterator[Record]:
    if all(node["Resources"].get("CPU", 0) < threads for node in ray.nodes() if node["Alive"]):
        raise InputError(f"No node of the Ray cluster has the {threads} CPUs that a run asks for.")
    splits = {key: ray.put(stored_split(key)) for key in {job.data.id for job in jobs}}
    tasks = {device: remote(_run, threads, device) for device in {job.device for job in jobs}}
    running: dict[Any, Job] = {}
    for job in jobs:
        sources = {
            name: {file: path.read_bytes() for file, path in plug_in.files.items()}
            for name, plug_in in plug_ins_of(job.config).items()
            if plug_in.files
        }
        task = tasks[job.device]
        running[task.remote(job, job.code, splits[job.data.id], sources, threads)] = job
    while running:
        (finished,), _ = ray.wait(list(running))
        job = running.pop(finished)
        try:
            record, files = ray.get(finished)
        except ray.exceptions.RayError as error:
            yield lost(job, store, f"on the cluster: {str(error).strip().splitlines()[-1]}")
            continue
        if record.status != "skipped":
            folder = store.folder(job.id)
            with folder.claimed():
                for name, content in files.items() if record.status == "done" else ():
                    write_atomically(folder.path / name, content)
                folder.write(record)
        yield record


def _run(
    job: Job, code: str, split: Split, sources: dict[str, Files], threads: int
) -> tuple[Record, Files]:
    torch.set_num_threads(threads)
    hide_bars()
    with tempfile.TemporaryDirectory() as scratch, plugins.relocated(sources, Path(scratch)):
        if code_digest(job.data.task, job.config) != code:
            raise InputError("this node has another version of PyTorch, a plug-in or its libraries")
        store = RunStore(Path(scratch) / "runs")
        record = Runner(split, job.device).run(job, store)
        tensors = store.folder(job.id).path.glob("*.safetensors")
        return record, {path.name: path.read_bytes() for path in tensors}
