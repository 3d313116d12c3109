import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch

from negbench.cli.main import main
from negbench.core.registry import TASKS
from tests.emulated_gpu import EmulatedGpu

pytest.register_assert_rewrite("negbench.testing")
TEST_DATA = os.environ.get("NEGBENCH_TEST_DATA")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("no GPU")
    if item.get_closest_marker("real_data") and not TEST_DATA:
        pytest.skip("NEGBENCH_TEST_DATA is not set")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, request):
    """Each test has its own cache and folder, and can reach no publisher."""
    monkeypatch.setenv("NEGBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEGBENCH_MIRROR", "no-downloads-in-tests")
    monkeypatch.setattr("negbench.data.builtin.download.RETRIES.backoff_factor", 0)
    monkeypatch.setattr("negbench.studies.gate.yardstick._STEPS", 10)
    if "with_references" not in request.fixturenames:
        for name, entry in TASKS.entries.items():
            monkeypatch.setitem(TASKS.entries, name, entry.model_copy(update={"references": []}))
    monkeypatch.chdir(tmp_path)
    torch.set_num_threads(1)


@pytest.fixture
def with_references():
    """Without this fixture, tables lack the best reference, which takes time to fit."""


@pytest.fixture(scope="session")
def real_data(request):
    return request.config.invocation_params.dir / Path(TEST_DATA)


@pytest.fixture(params=["cpu", "emulated", pytest.param("cuda", marks=pytest.mark.cuda)])
def device(request):
    if request.param == "emulated":
        with EmulatedGpu() as gpu:
            yield gpu.device
    else:
        yield torch.device(request.param)


@pytest.fixture(params=[False, True], ids=["usual", "onednn"])
def either_library(request, monkeypatch):
    """Of matrix products, whichever this processor would take."""
    monkeypatch.setattr("negbench.kernels.dense._PREFERS_ONEDNN", request.param)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def one(self):
        (line,) = self.lines
        return line

    def refused(self, *words):
        """Exit 2, with one error line that holds all the words."""
        errors = [line for line in self.err.splitlines() if line.startswith("Error")]
        assert self.code == 2 and len(errors) == 1, (self.code, self.err)
        assert all(word in errors[0] for word in words), errors[0]
        return True


@pytest.fixture
def cli(capsys):
    def run(command, *more):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *map(str, more)])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def split_of(cli):
    """`negbench split --json` on a file with this content."""

    def run(text, options="", name="data.csv"):
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return cli(f"split --json --dataset {name}", *shlex.split(options))

    return run


@pytest.fixture
def train(cli):
    """`negbench train` on a tiny simulation."""
    tiny = "--set data.users=100 --set data.items=150 --set data.interactions=800 --device cpu"
    return lambda options="", *more: cli(f"train {tiny} --epochs 3 {options}", *more)
