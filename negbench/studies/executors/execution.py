"""Running jobs: what is stored is reused, and an executor gets the rest."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import joblib
import torch

from negbench.core.files import digest, write_atomically
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies.executors.local import Crew
from negbench.studies.forecast import Forecast
from negbench.training.hardware import choose_device
from negbench.training.job import Job


@dataclass(frozen=True)
class Session:
    """What lasts from one batch of jobs to the next."""

    crew: Crew
    forecast: Forecast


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
    session: Session | None = None

    def __post_init__(self) -> None:
        if self.ray and self.jobs > 1:
            raise InputError("Give --jobs or --ray, not both.")

    @contextmanager
    def opened(self) -> Iterator["Execution"]:
        """For several batches of jobs, whose workers then start and load their data only once."""
        if self.session:
            yield self
            return
        with closing(Crew(self._local_threads(), self.jobs)) as crew:
            yield replace(self, session=Session(crew, Forecast(self.jobs, here=not self.ray)))

    @property
    def forecast(self) -> Forecast:
        assert self.session
        return self.session.forecast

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
        with self.opened() as execution:
            yield from execution._run(jobs)

    def _run(self, jobs: Sequence[Job]) -> Iterator[Record]:
        distinct, retrained = {job.id: job for job in jobs}, self._to_retrain(jobs)
        kept = (self._kept(job) for job in distinct.values() if job.id not in retrained)
        records = {record.id: record for record in kept if record}
        pending = [job for job in distinct.values() if job.id not in records]
        self.forecast.passed([*records.values()])
        finishing = self._reporting(pending)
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
        else:
            assert self.session
            yield from self.session.crew.run(jobs, self.store)

    def _reporting(self, jobs: Sequence[Job]) -> Iterator[Record]:
        forecast = self.forecast
        if jobs:
            forecast.expect(jobs)
            forecast.announce()
        for done, record in enumerate(self._execute(jobs), 1):
            forecast.passed([record])
            status = f" ({done} of {len(jobs)}; {forecast.status()})" * forecast.goes_on
            note(f"Run {record.id} {record.status}: {record.dataset}, {record.title}{status}")
            if forecast.goes_on:
                forecast.announce()
            yield record

    def _local_threads(self) -> int:
        """joblib counts only the cores that CPU affinity and a container's quota allow."""
        return self.threads or max(1, min(torch.get_num_threads(), joblib.cpu_count() // self.jobs))
