import json
import shutil
from pathlib import Path

import pytest

from negbench.core import plugins

EXAMPLE = Path(__file__).parents[1] / "examples/my_sampler.py"


@pytest.fixture
def mine():
    return Path(shutil.copy(EXAMPLE, "mine.py"))


def test_a_file_runs_beside_the_built_in_samplers_until_it_is_edited(mine, train, cli):
    command = "--sampler uniform,mine.py:SemiHard --set mine.py:SemiHard.pool=4 --json"
    uniform, record = train(command).lines
    assert record["config"]["sampler"] == {"name": "mine.py:SemiHard", "settings": {"pool": 4}}
    assert [r["reused"] for r in train(command).lines] == [True, True]
    mine.write_text(mine.read_text().replace("argmax", "argmin"))
    again, edited = train(command).lines
    assert again["id"] == uniform["id"] and again["reused"]
    assert not edited["reused"] and edited["history"][0]["loss"] != record["history"][0]["loss"]

    mine.unlink()
    assert cli("evaluate --json --device cpu", record["id"]).one["metrics"] == record["metrics"]
    assert len(cli("report --json --sampler mine.py:SemiHard").lines) == 1 + 2


def test_two_plug_ins_each_get_their_own_helper(mine, train):
    for version, pool in (("v1", 1), ("v2", 8)):
        Path(version).mkdir()
        Path(version, "util.py").write_text(f"POOL = {pool}")
        text = mine.read_text().replace("import torch", "import torch, util")
        Path(version, "s.py").write_text(text.replace("Count = 8", "Count = util.POOL"))
    records = train("--sampler v1/s.py:SemiHard,v2/s.py:SemiHard --json").lines
    assert [record["config"]["sampler"]["settings"]["pool"] for record in records] == [1, 8]


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_editing_a_helper_invalidates_its_runs_too(folder, mine, train, monkeypatch):
    mine.write_text(mine.read_text().replace("import torch", "import torch, my_helper"))
    ids = set()
    Path(folder).mkdir(exist_ok=True)
    monkeypatch.syspath_prepend(Path("elsewhere").absolute())
    for text in ("x = 1", "x = 22"):
        Path(folder, "my_helper.py").write_text(text)
        ids.add(train("--sampler rans --set rans.base=mine.py:SemiHard --json").one["id"])
    assert len(ids) == 2


def test_an_entry_point_gives_a_name(train, cli, monkeypatch, request):
    Path("site/my_package").mkdir(parents=True)
    shutil.copy(EXAMPLE, "site/my_package/__init__.py")
    metadata = Path("site/my_package-1.dist-info")
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: my-package\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[negbench.samplers]\nsemi-hard = my_package:SemiHard\n"
    )
    monkeypatch.syspath_prepend(Path("site").absolute())
    plugins.installed.cache_clear()
    request.addfinalizer(plugins.installed.cache_clear)

    assert "semi-hard" in cli("list samplers").out
    record = train("--sampler semi-hard --set semi-hard.pool=2 --json").one
    Path("site/my_package/more.py").write_text("x = 1")
    plugins._from_package.cache_clear()
    assert train("--sampler semi-hard --set semi-hard.pool=2 --json").one["id"] != record["id"]


@pytest.mark.parametrize(
    ("name", "edit", "words"),
    [
        ("absent.py:SemiHard", ("", ""), ["absent.py"]),
        ("mine.py", ("", ""), ["mine.py:ClassName"]),
        ("mine.py:Other", ("", ""), ["no class 'Other'"]),
        ("mine.py:Settings", ("", ""), ["not a subclass"]),
        ("mine.py:SemiHard", ("def sample", "def smaple"), ["no method 'sample'"]),
        ("mine.py:SemiHard", ("import torch", "import torch("), ["SyntaxError", "line 3"]),
    ],
)
def test_a_plug_in_that_cannot_load_gets_one_message(name, edit, words, mine, train):
    mine.write_text(mine.read_text().replace(*edit))
    assert train("--sampler", name).refused(*words)


def test_a_plug_in_that_raises_fails_alone_with_its_traceback(mine, train):
    mine.write_text(mine.read_text().replace("config.pool)", "config.pol)"))
    outcome = train("--sampler mine.py:SemiHard,uniform --json")
    assert [json.loads(line)["status"] for line in outcome.out.splitlines()] == ["failed", "done"]
    assert outcome.code == 1 and "mine.py" in outcome.err and "'pol'" in outcome.err


def test_a_plug_in_that_draws_positives_is_exposed_in_the_table(mine, train):
    mine.write_text(
        mine.read_text().replace("candidates.targets.gather(1, best)", "batch.positives[:, None]")
    )
    assert "100.0% of the negatives were training pairs" in train("--sampler mine.py:SemiHard").out
