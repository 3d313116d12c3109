import json
import shutil
from pathlib import Path

import pytest
import torch

from negbench import api
from negbench.core import plugins
from negbench.errors import InputError
from negbench.testing import ModelContract, SamplerContract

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
    Path("site/my_package/table.csv").write_text("1")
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


@pytest.mark.parametrize("error", ["KeyError('oops')", "OSError(5, 'oops')", "SystemExit('oops')"])
def test_a_plug_in_that_raises_fails_alone_with_its_traceback(error, mine, train):
    mine.write_text(mine.read_text().replace("        candidates =", f"        raise {error}; c ="))
    outcome = train("--sampler mine.py:SemiHard,uniform --json")
    assert [json.loads(line)["status"] for line in outcome.out.splitlines()] == ["failed", "done"]
    assert outcome.code == 1 and "mine.py" in outcome.err and "oops" in outcome.err


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        ("batch.positives[:, None]", "training pairs"),
        ("batch.anchors.roll(1)[:, None]", "users"),
        ("(batch.positives.copy_(batch.positives.roll(1)), candidates.targets[:, :1])[1]", "place"),
    ],
)
def test_a_plug_in_that_breaks_the_contract_has_no_result(returned, cause, mine, train):
    mine.write_text(mine.read_text().replace("candidates.targets.gather(1, best)", returned))
    outcome = train("--sampler mine.py:SemiHard --json")
    record = json.loads(outcome.out)
    assert (outcome.code, record["status"], record["metrics"]["test"]) == (1, "failed", {})
    assert cause in record["reason"]


def subclass(body="pass", role="sampler", name="uniform", file="sub.py"):
    head = "from dataclasses import replace\nfrom pathlib import Path\n"
    head += "import torch\nfrom negbench import api\n"
    Path(file).write_text(f"{head}class Sub(api.built_in({role!r}, {name!r})):\n    {body}\n")
    return f"{file}:Sub"


def test_a_figure_that_is_not_a_number_does_not_lose_the_run(train, cli):
    name = subclass("diagnostics = lambda self: {'odd': float('nan'), 'even': torch.tensor(2)}")
    record = train("--json --sampler", name).one
    assert (record["diagnostics"]["even"], record["remarks"]) == (2, ["odd was nan"])
    assert train("--json --sampler", name).one["reused"]


@pytest.mark.parametrize(
    ("role", "name", "options"),
    [
        ("sampler", "uniform", "--model mf"),
        ("sampler", "mcns", "--model mf"),
        ("sampler", "in-batch", "--model mf"),
        ("sampler", "debiased", "--model lightgcn"),
        ("loss", "hinge", "--model mf"),
        ("model", "lightgcn", "--sampler dns"),
    ],
)
def test_an_empty_subclass_scores_the_same(role, name, options, train):
    names = f"{name},{subclass(role=role, name=name)}"
    theirs, ours = train(f"--json {options} --{role} {names}").lines
    assert (ours["metrics"], ours["tuning"]) == (theirs["metrics"], theirs["tuning"])
    assert [e["loss"] for e in ours["history"]] == [e["loss"] for e in theirs["history"]]


def test_what_a_subclass_sets_for_itself_wins_over_what_it_inherits(train):
    config = "class Config(api.built_in('sampler', 'ahns').Config): pool: int = 3"
    name = subclass(f"defaults = {{'sampler.alpha': 0.7}}\n    {config}", name="ahns")
    settings = train("--model mf --json --sampler", name).one["config"]["sampler"]["settings"]
    assert (settings["pool"], settings["alpha"], settings["beta"]) == (3, 0.7, 16)


def test_a_sampler_that_subclasses_nothing_is_known_to_be_unvalidated(mine, train):
    records = train("--model mf --sampler uniform,mine.py:SemiHard --json").lines
    sources = [record["tuning"]["source"] for record in records]
    assert sources == ["validated defaults", "unvalidated defaults"]


@pytest.mark.parametrize(
    "body",
    [
        "defaults = {'lr': -1}",
        "default_loss = 'absent'",
        "class Config(api.built_in('sampler', 'uniform').Config): k: api.Count = 0",
    ],
)
def test_an_invalid_default_stays_in_its_own_row(body, train):
    broken, plain = train(f"--json --sampler {subclass(body)},uniform").lines
    assert (broken["status"], plain["status"]) == ("skipped", "done")
    assert "defaults of sub.py:Sub" in broken["reason"]


def test_a_misspelt_need_is_refused_and_fails_the_contract(train):
    name = subclass("needs = ('embedings',)")
    assert train("--sampler", name).refused("'embedings'", "'embeddings'")
    with pytest.raises(pytest.fail.Exception, match="embedings"):
        type("Suite", (SamplerContract,), {"sampler": name})().test_it_runs_on_some_task()


def test_a_subclass_keeps_its_own_defaults_over_its_recipes_and_its_parents_for_the_rest(train):
    config = "class Config(api.built_in('sampler', 'debiased').Config): k: int = 3"
    sampler = subclass(config, name="debiased")
    model = subclass("defaults = {'patience': 7}", "model", "lightgcn", "model.py")
    used = train(f"--json --sampler {sampler} --model {model}").one["config"]
    assert used["sampler"]["settings"]["k"] == 3
    assert (used["training"]["patience"], used["training"]["lr"]) == (7, 0.01)


def test_a_setting_for_the_grids_losses_spares_a_recipe_that_lacks_it(train):
    records = train("--json --sampler debiased,in-batch --set loss.temperature=0.3").lines
    assert [r["config"]["loss"]["settings"].get("temperature") for r in records] == [None, 0.3]
    pairs, settings = torch.tensor([[0, 1], [1, 2]]), {"loss.temperature": 1}
    with pytest.raises(InputError, match="temperature"):
        api.make_sampler("debiased", pairs, 4, dim=4, settings=settings)


def test_the_defaults_of_a_loss_win_over_those_validated_without_it(train):
    source = EXAMPLE.with_name("my_loss.py").read_text()
    Path("loss.py").write_text(
        source.replace("    search =", "    defaults = {'lr': 0.5}\n    _ =")
    )
    used = train("--json --model mf --sampler uniform --loss loss.py:Focal").one["config"]
    assert (used["training"]["lr"], used["training"]["l2"]) == (0.5, 0.001)


@pytest.mark.parametrize("parent", ["popularity", "random-walk"])
def test_a_subclass_that_draws_otherwise_inherits_no_log_probabilities(parent, train):
    name = subclass("draw = lambda self, anchors: self.uniform(anchors, 1)", name=parent)
    theirs, ours = train(
        f"--json --loss logq --set sampler.refresh=2 --sampler {parent},{name}"
    ).lines
    assert (theirs["status"], ours["status"]) == ("done", "skipped")
    assert "needs log-probabilities" in ours["reason"]


def test_the_contract_catches_log_probabilities_of_other_draws():
    draw = "draw = lambda self, a: replace(self.uniform(a, 1), law=self.law)"
    name = subclass(f"offers = ('log-probabilities',)\n    {draw}", name="popularity")
    suite = type("Suite", (SamplerContract,), {"sampler": name})()
    with pytest.raises(AssertionError, match="law"):
        suite.test_its_log_probabilities_are_those_of_its_draws(suite.trial_on("recommend"))


@pytest.mark.parametrize("sampler", ["uniform", "in-batch", "full"])
def test_a_decoder_that_only_overrides_score_trains_and_ranks_by_it(sampler, train):
    """Flipping every score and the targets' sign leaves the model as it was."""
    view = "class Flipped(api.View): score = lambda *given: -api.View.score(*given)"
    sign = "torch.where(torch.arange(len(self.rows)) < self.graph.first_target, 1, -1)[:, None]"
    forward = f"forward = lambda self, _: self.Flipped(self.rows * {sign})"
    name = subclass(f"{view}\n    {forward}", "model", "mf")
    theirs, ours = train(f"--json --sampler {sampler} --model mf,{name}").lines
    assert ours["history"][-1]["loss"] == pytest.approx(theirs["history"][-1]["loss"], rel=1e-4)
    assert ours["metrics"]["test"] == pytest.approx(theirs["metrics"]["test"], abs=0.002)


def test_the_contract_catches_a_model_that_ranks_otherwise_than_it_scores():
    blocks = "lambda *given: [-block for block in api.View.score_blocks(*given)]"
    view = f"class Wrong(api.View): score_blocks = {blocks}"
    forward = "forward = lambda self, _: self.Wrong(self.rows, self.graph.first_target)"
    name = subclass(f"{view}\n    {forward}", "model", "mf")
    suite = type("Suite", (ModelContract,), {"model": name})()
    with pytest.raises(AssertionError):
        suite.test_it_offers_what_it_says(suite.trial_on("recommend"))


def test_an_edited_model_is_scored_again_only_if_it_computes_the_same(train, cli):
    forward = "forward = lambda self, _: api.View(self.rows)"
    record = train("--json --model", subclass(forward, "model", "mf")).one
    subclass(f"{forward}  # a remark", "model", "mf")
    assert cli("evaluate --json", record["id"]).one["metrics"] == record["metrics"]
    subclass(forward.replace("self.rows", "self.rows.flip(0)"), "model", "mf")
    assert cli("evaluate", record["id"]).refused("does not fit today's sub.py:Sub")


def test_a_skipped_run_is_not_sent_to_a_setting_that_its_model_lacks(train):
    name = subclass("offers = ('embeddings',)", "model", "mf")
    outcome = train("--sampler in-batch --model", name)
    assert outcome.refused("dot-product scores") and "decoder" not in outcome.err


@pytest.mark.parametrize("span", ["1, 1", "0, 1, log=True"])
def test_a_range_that_cannot_be_searched_is_refused(span, train):
    assert train("--sampler", subclass(f"search = {{'k': api.Range({span})}}")).refused("Range")


@pytest.mark.parametrize("target", ["pack", "pack/__init__.py", "pack/inner.py", "pack.inner"])
def test_a_plug_in_may_be_a_package(target, mine, train):
    Path("pack").mkdir()
    Path("pack/__init__.py").write_text("from .inner import SemiHard")
    text = mine.read_text().replace("import torch", "import torch\nfrom .sizes import POOL")
    Path("pack/inner.py").write_text(text.replace("Count = 8", "Count = POOL"))
    for pool in (2, 3):
        Path("pack/sizes.py").write_text(f"POOL = {pool}")
        record = train(f"--json --sampler {target}:SemiHard").one
        assert record["config"]["sampler"]["settings"] == {"pool": pool}


def test_a_study_finds_its_model_and_its_loss_beside_it(cli):
    shutil.copytree(EXAMPLE.parent, "mine")
    Path("mine/s.yaml").write_text("""
        datasets: [{name: simulated, set: {users: 100, items: 150, interactions: 800}}]
        models: [{name: "my_model.py:XSimGcl", set: {noise: 0.1}}]
        samplers: [{name: dns, loss: "my_loss.py:Focal", set: {loss.gamma: 2}}]
        set: {epochs: 2}
    """)
    settings = cli("reproduce mine/s.yaml --json").lines[-1]["settings"]
    assert (settings["model.noise"], settings["loss.gamma"]) == (0.1, 2)
