"""Executors on this machine: in this process, or in a pool of processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection

import torch

from negbench.core.progress import hide_bars
from negbench.data.splits.split import stored_split
from negbench.errors import InputError
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.training.job import Job
from negbench.training.runner import Runner

ATTEMPTS = 3  # of a run whose process dies


class Worker:
    """Keeps the last split that it loaded, since a study's jobs come split by split."""

    def __init__(self) -> None:
        self.runner: Runner | None = None

    def run(self, job: Job, store: RunStore) -> Record:
        if self.runner is None or self.runner.task.split.id != job.data.id:
            split = stored_split(job.data.id)
            if split is None:
                raise InputError(f"Split {job.data.id} was removed while this command was running.")
            self.runner = Runner(split, job.device)
        runner = self.runner
        if plug_ins_of(job.config):  # which may change the graph in place
            self.runner = None
        return runner.run(job, store)


class Crew:
    """This process, or `count` others. They keep what they have loaded until `close`."""

    def __init__(self, threads: int, count: int) -> None:
        self.threads, self.count = threads, count
        self.worker = Worker()
        self.idle: list[ProcessPoolExecutor] = []
        self.lifeline, self.held = multiprocessing.Pipe(duplex=False)
        self.threads_after = threads if count == 1 else torch.get_num_threads()
        torch.set_num_threads(threads)  # also for the steps that a forecast times here

    def run(self, jobs: Sequence[Job], store: RunStore) -> Iterator[Record]:
        if self.count > 1:
            return self._in_processes(jobs, store)
        return (self.worker.run(job, store) for job in jobs)

    def _in_processes(self, jobs: Sequence[Job], store: RunStore) -> Iterator[Record]:
        """Each process is a pool of its own, so that one that dies takes no other run with it."""
        context = multiprocessing.get_context("spawn")  # OpenMP and CUDA do not survive a fork
        waiting, deaths, idle = deque(jobs), Counter[str](), self.idle
        running: dict[Future[Record], tuple[Job, ProcessPoolExecutor]] = {}
        while waiting or running:
            while waiting and len(running) < self.count:
                job = waiting.popleft()
                pool = (
                    idle.pop()
                    if idle
                    else ProcessPoolExecutor(1, context, _start, (self.threads, self.lifeline))
                )
                with _ctrl_c_held_back():
                    running[pool.submit(_run, job, store)] = job, pool
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, pool = running.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool):
                    idle.append(pool)
                    record = future.result()
                    if job.device == "cuda" and record.status == "failed":
                        idle.pop().shutdown()  # a CUDA error spoils its process for good
                    yield record
                    continue
                deaths[job.id] += 1
                if deaths[job.id] < ATTEMPTS:
                    waiting.appendleft(job)
                else:
                    yield lost(
                        job, store, f"its process died {ATTEMPTS} times, perhaps for lack of memory"
                    )

    def close(self) -> None:
        for pool in self.idle:
            pool.shutdown()
        self.held.close()
        torch.set_num_threads(self.threads_after)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback if Ctrl-C comes as it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def lost(job: Job, store: RunStore, reason: str) -> Record:
    record = job.record(status="failed", reason=reason)
    store.folder(job.id).write(record)
    return record


_worker = Worker()  # of a pool's process


def _start(threads: int, lifeline: Connection) -> None:
    torch.set_num_threads(threads)
    hide_bars()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_the_command() -> None:
        lifeline.poll(None)  # returns when the other end closes, also if the command was killed
        os._exit(1)

    threading.Thread(target=leave_with_the_command, daemon=True).start()


def _run(job: Job, store: RunStore) -> Record:
    return _worker.run(job, store)
