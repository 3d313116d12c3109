"""What keeps long jobs affordable: pruned trials, sampled validation and early refusals."""

from functools import partial
from types import SimpleNamespace

import psutil
import pytest
import torch

from negbench.kernels import memory
from negbench.results.record import Epoch
from negbench.tasks.recommend.task import Recommend
from negbench.testing import Trial, small_split


def stops_after(curve, to_beat):
    trial = Trial("uniform", {}, small_split(), torch.device("cpu"))
    trainer = trial.trainer(epochs=len(curve), patience=10, to_beat=to_beat)
    progress = trainer.state.progress
    for epoch, score in enumerate(curve, 1):
        progress.history.append(Epoch(epoch=epoch, loss=0, seconds=0, valid={"recall@20": score}))
        progress.best_score, progress.best_epoch = score, epoch
        if trainer._finished():
            return epoch
    return None


def test_a_trial_gives_up_when_it_creeps_but_not_when_it_is_merely_behind():
    creeping = [0.1 + epoch / 10_000 for epoch in range(100)]
    assert stops_after(creeping, None) == stops_after(creeping, 0.1) == 100
    assert stops_after(creeping, 0.2) == 30
    stalling = creeping[:25] + [0.1 + epoch / 200 for epoch in range(1, 76)]
    assert stops_after(stalling, 0.2) == 100
    assert stops_after([epoch / 150 for epoch in range(100)], 0.2) == 100


def test_the_epoch_is_picked_on_a_fixed_sample_and_the_record_scores_everyone(train):
    sampled, whole = (train(f"--json --set monitor_users={n}").one for n in (7, 1000))
    assert (
        whole["history"][whole["best_epoch"] - 1]["valid"].items()
        <= whole["metrics"]["valid"].items()
    )
    assert [e["valid"] for e in sampled["history"]] != [e["valid"] for e in whole["history"]]
    at_best = whole["history"][sampled["best_epoch"] - 1]["valid"]
    assert at_best.items() <= sampled["metrics"]["valid"].items()

    task = Recommend(small_split(), torch.device("cpu"))
    view = Trial("uniform", {}, small_split(), task.device).trainer().model.encode()
    first, second = (next(task._lists(view, "valid", 5, 7))[0].tolist() for _ in range(2))
    assert first == second != sorted(first) and len(set(first)) == 7


@pytest.mark.parametrize("options", ["--model ease", "--model mf --set model.dim=4096"])
def test_what_cannot_fit_is_refused(options, train, monkeypatch):
    monkeypatch.setattr("negbench.kernels.memory.capacity", lambda device: 100_000)
    outcome = train(options)
    assert outcome.code == 2 and "needs at least" in outcome.err


@pytest.mark.parametrize(
    ("groups", "files", "limits"),
    [
        ("0::/", {"memory.max": "4096\n"}, [4096]),
        ("0::/job/step", {"job/step/memory.max": "max\n", "job/memory.max": "512\n"}, [512]),
        ("5:cpu:/\n4:memory:/docker/1f", {"memory/memory.limit_in_bytes": "2048\n"}, [2048]),
        ("0::/", {}, []),
    ],
)
def test_a_containers_memory_limit_counts(groups, files, limits, tmp_path, monkeypatch):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_group_limits", partial(memory._group_limits, tmp_path))
    assert [memory.capacity(torch.device("cpu"))] == (limits or [psutil.virtual_memory().total])


@pytest.mark.skipif(not memory._GLIBC, reason="only glibc is asked")
@pytest.mark.parametrize("roomy", [True, False])
def test_freed_memory_is_kept_only_while_there_is_room(roomy, monkeypatch):
    def held():
        return psutil.Process().memory_info().rss

    monkeypatch.setattr(memory, "capacity", lambda device: 2**60 * roomy)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**60))
    freed = memory.FreedMemory()
    freed.keep(True)
    freed.keep(False)  # whatever earlier tests left is handed back
    before = held()
    freed.after_step()
    torch.ones(2**26)
    assert (held() - before > 2**27) == roomy
    freed.keep(False)
    assert held() - before < 2**27


def test_the_cosine_schedule_is_pytorchs():
    trial = Trial("uniform", {}, small_split(), torch.device("cpu"))
    trainer = trial.trainer(epochs=5, lr=0.1, schedule="cosine")
    theirs = torch.optim.SGD([torch.zeros(1)], 0.1)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(theirs, 5)
    for _ in range(5):
        trainer.run_epoch()
        assert trainer.optimiser.param_groups[0]["lr"] == pytest.approx(schedule.get_last_lr()[0])
        theirs.step()
        schedule.step()
