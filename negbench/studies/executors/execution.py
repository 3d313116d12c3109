"""Running jobs: what is stored is reused, and an executor gets the rest."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import joblib
import torch

from negbench.core.files import digest, write_atomically
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies.executors.local import in_process, in_processes
from negbench.training.hardware import choose_device
from negbench.training.job import Job


@dataclass(frozen=True)
class Execution:
    """The EXEC options. They decide where a run happens, and never its numbers."""

    store: RunStore
    device: str = "auto"
    threads: int | None = None
    jobs: int = 1
    ray: str | None = None
    force: bool = False
    force_plug_ins: bool = False  # whose libraries can change without their fingerprint

    def __post_init__(self) -> None:
        if self.ray and self.jobs > 1:
            raise InputError("Give --jobs or --ray, not both.")

    def device_kind(self) -> str:
        if self.ray:
            from negbench.studies.executors.cluster import device_kind

            return device_kind(self.ray, self.device)
        return choose_device(self.device, None).type

    def _forced(self, job: Job) -> bool:
        if job.obstacle:
            return False
        return self.force or (self.force_plug_ins and bool(plug_ins_of(job.config)))

    def stored(self, job: Job) -> Record | None:
        """The job's record, if that takes no work."""
        return None if self._forced(job) else self._kept(job)

    def _kept(self, job: Job) -> Record | None:
        if job.obstacle:
            return job.record(status="skipped", reason=job.obstacle)
        return self.store.folder(job.id).finished()

    def _to_retrain(self, jobs: Sequence[Job]) -> set[str]:
        """Marks the forced runs, so that after a kill the same --force goes on where it was."""
        forced = {job.id: self.store.folder(job.id) for job in jobs if self._forced(job)}
        command = digest(sorted(forced))
        marked = {
            key
            for key, folder in forced.items()
            if folder.retraining.exists() and folder.retraining.read_text() == command
        }
        if marked and self.force:
            note(f"Going on with an interrupted --force: {len(marked)} of {len(forced)} runs left.")
            return marked
        for folder in forced.values():
            with folder.claimed():
                folder.drop_checkpoints()
                write_atomically(folder.retraining, command)
        return set(forced)

    def run(self, jobs: Sequence[Job]) -> Iterator[Record]:
        """A record for each job, in their order."""
        distinct, retrained = {job.id: job for job in jobs}, self._to_retrain(jobs)
        kept = (self._kept(job) for job in distinct.values() if job.id not in retrained)
        records = {record.id: record for record in kept if record}
        pending = [job for job in distinct.values() if job.id not in records]
        finishing = _reporting(self._execute(pending), len(pending))
        for job in jobs:
            while job.id not in records:
                record = next(finishing)
                records[record.id] = record
                self.store.folder(record.id).retraining.unlink(missing_ok=True)
            yield records[job.id].model_copy(update={"tuning": job.tuning})
        next(finishing, None)  # lets the executor close its workers

    def _execute(self, jobs: Sequence[Job]) -> Iterator[Record]:
        if self.ray:
            from negbench.studies.executors.cluster import on_cluster

            yield from on_cluster(jobs, self.store, self.ray, self.threads or 1)
        elif self.jobs > 1:
            yield from in_processes(jobs, self.store, self._local_threads(), self.jobs)
        else:
            yield from in_process(jobs, self.store, self._local_threads())

    def _local_threads(self) -> int:
        """joblib counts only the cores that CPU affinity and a container's quota allow."""
        return self.threads or max(1, min(torch.get_num_threads(), joblib.cpu_count() // self.jobs))


def _reporting(records: Iterator[Record], total: int) -> Iterator[Record]:
    started = time.monotonic()
    for done, record in enumerate(records, 1):
        left = (time.monotonic() - started) / done * (total - done)
        duration = f"{left / 60:.0f} min" if left >= 90 else f"{left:.0f} s"
        status = f" ({done} of {total}; about {duration} left)" if done < total else ""
        note(f"Run {record.id} {record.status}: {record.dataset}, {record.title}{status}")
        yield record
