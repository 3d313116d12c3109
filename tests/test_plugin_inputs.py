"""A plug-in's run is reused while all that it read is unchanged, and no longer."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

from tests.test_plugins import subclass

FACTOR = "lr_factor = property(lambda self: float({}))"


def assert_it_follows(edit, train, command):
    edit(1)
    before = train(f"--json {command}").lines
    assert all(record["reused"] for record in train(f"--json {command}").lines)
    edit(30)
    for old, new in zip(before, train(f"--json {command}").lines, strict=True):
        assert not new["reused"] and new["history"][0]["loss"] != old["history"][0]["loss"]


def write_factor(value):
    Path("factor.txt").write_text(str(value))


@pytest.mark.parametrize(
    "body",
    [
        "lr_factor = float(Path('factor.txt').read_text())",
        FACTOR.format("open('factor.txt').read()"),
        "lr_factor = property(__import__('functools').cache(lambda _, seen=[]: "
        "(seen or seen.append(float(Path('factor.txt').read_text())) or seen)[0]))",
        FACTOR.format("open('factor.txt', 'r+').read()"),
        FACTOR.format(
            "__import__('tempfile').NamedTemporaryFile(dir='.') and open('factor.txt').read()"
        ),
    ],
    ids=["on import", "in the run", "once for all runs", "as np.memmap does", "beside a scratch"],
)
def test_editing_a_file_that_it_reads_retrains_its_runs(body, train):
    assert_it_follows(write_factor, train, f"--seeds 2 --sampler {subclass(body)}")


def test_a_file_inside_the_runs_folder_counts_too(train):
    name = subclass(FACTOR.format("open('factor.txt').read()"))
    assert_it_follows(write_factor, train, f"--runs . --sampler {name}")


def test_a_file_that_a_setting_names_counts_whatever_opens_it(train):
    config = "class Config(api.built_in('sampler', 'uniform').Config): table: str"
    read = FACTOR.format("__import__('safetensors').numpy.load_file(self.config.table)['x'][0]")
    name = subclass(f"{config}\n    {read}")

    def edit(value):
        safetensors.numpy.save_file({"x": np.full(value, value)}, "x.safetensors")

    assert_it_follows(edit, train, f"--sampler {name} --set sampler.table=x.safetensors")
    assert train(f"--sampler {name} --set sampler.table=x --set lr=-1").refused("lr")


@pytest.mark.parametrize("when", ["float({})", "property(lambda self: float({}))"])
def test_a_file_that_its_code_names_counts_whatever_opens_it(when, train):
    Path("mine").mkdir()
    read = "__import__('pandas').read_parquet(Path(__file__).with_name('x.parquet')).x[0]"
    name = subclass(f"lr_factor = {when.format(read)}", file="mine/sub.py")

    def edit(value):
        pd.DataFrame({"x": [value]}).to_parquet("mine/x.parquet")

    assert_it_follows(edit, train, f"--sampler {name}")


@pytest.mark.parametrize(
    "listing", ["Path('parts').glob('*')", "__import__('os').listdir('parts')"]
)
def test_a_file_added_to_a_folder_that_it_lists_is_an_edit(listing, train):
    Path("parts").mkdir()

    def edit(value):
        for number in range(value):
            Path(f"parts/{number}").touch()

    assert_it_follows(edit, train, f"--sampler {subclass(FACTOR.format(f'len([*{listing}])'))}")


def test_a_file_added_beside_it_is_no_edit(train):
    Path("lazy.py").write_text("X = 1")
    name = subclass(FACTOR.format("__import__('lazy').X"))
    train("--sampler", name)
    Path("notes.txt").touch()
    assert train("--json --sampler", name).one["reused"]


def test_upgrading_a_library_that_it_imports_retrains_its_runs(train, monkeypatch):
    (about := Path("site-packages/factors-1.dist-info")).mkdir(parents=True)
    (about / "top_level.txt").write_text("factors")
    monkeypatch.syspath_prepend(about.parent.absolute())
    name = subclass("from factors import lr_factor")

    def upgrade(value):
        (about / "METADATA").write_text(f"Name: factors\nVersion: {value}")
        Path("site-packages/factors.py").write_text(f"lr_factor = {value}")
        sys.modules.pop("factors", None)  # as in a new process
        monkeypatch.setattr("negbench.core.plugins._loaded", {})

    assert_it_follows(upgrade, train, f"--sampler {name}")


def test_two_files_that_trade_contents_are_an_edit(train):
    name = subclass("lr_factor = float(open('a').read()) / float(open('b').read())")

    def edit(value):
        Path("a").write_text(str(value))
        Path("b").write_text(str(31 - value))

    assert_it_follows(edit, train, f"--sampler {name}")


@pytest.mark.parametrize(
    ("helper", "body"),
    [
        ("mine/lazy.py", FACTOR.format("__import__('lazy').X")),
        ("mine/bare/inner.py", "from bare import inner; lr_factor = inner.X"),
    ],
    ids=["imported in the run", "in a folder without __init__.py"],
)
def test_a_helper_counts_for_every_plug_in_that_imports_it(helper, body, train):
    Path(helper).parent.mkdir(parents=True)
    names = ",".join(subclass(body, file=f"mine/{name}.py") for name in ("first", "second"))
    assert_it_follows(lambda x: Path(helper).write_text(f"X = {x}"), train, f"--sampler {names}")


@pytest.mark.parametrize(
    "writing",
    ["open('log', 'a').write('x'); open('log').read()", "torch.save(self.random(1), 'log')"],
)
def test_a_file_that_it_writes_is_no_input(writing, train):
    command = f"--json --seeds 2 --sampler {subclass(f'def end_epoch(self, _): {writing}')}"
    assert not any(record["inputs"] for record in train(command).lines)
    assert all(record["reused"] for record in train(command).lines)


def test_what_a_library_reads_as_it_is_imported_is_no_input(train, monkeypatch, request):
    Path("site-packages").mkdir()
    Path("site-packages/cached.py").write_text("open('fonts.json').read()")
    Path("fonts.json").write_text("{}")
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    request.addfinalizer(lambda: sys.modules.pop("cached"))
    names = ",".join(subclass("import cached", file=f"{name}.py") for name in ("first", "second"))
    train("--sampler", names)
    Path("fonts.json").write_text("{ }")
    assert [record["reused"] for record in train("--json --sampler", names).lines] == [True, True]


def test_an_edit_while_the_command_runs_fails_the_runs_that_would_mix_two_versions(train):
    name = subclass("def remarks(self, _): open(__file__, 'a').write('# edited\\n'); return []")
    outcome = train("--json --seeds 2 --sampler", f"{name},dns")
    assert outcome.code == 1 and outcome.out.count('"status":"done"') == 3
    assert "changed while this command was running" in outcome.out


def test_seeds_that_read_different_versions_of_a_file_have_no_mean(train, cli):
    name = subclass(FACTOR.format("open('factor.txt').read()"))
    for value, seeds in ((1, 2), (30, 1)):
        write_factor(value)
        train(f"--seeds {seeds} --sampler {name}")
    assert "different versions of factor.txt" in cli("report --format md").out


def test_changing_the_graph_in_place_does_not_reach_the_next_run(train):
    name = subclass("def end_epoch(self, _): self.graph.degrees.fill_(1)")
    alone = train("--json --sampler popularity --runs alone").one
    assert train("--json --sampler", f"{name},popularity").lines[1]["metrics"] == alone["metrics"]
