"""`tune`, its winners, and the defaults that came from them."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from negbench.core.component import Range
from negbench.core.registry import LOSSES, MODELS, SAMPLERS
from negbench.studies import configs
from negbench.studies.executors.execution import Execution
from negbench.studies.reproduce import winners_file
from negbench.studies.study import built_in_studies, read_study
from negbench.studies.winners import StoredSettings
from tests.test_plugins import subclass
from tests.test_studies import EXAMPLE, TINY, write_study


@pytest.fixture
def tune(cli):
    tiny = " ".join(f"--set {key}={value}" for key, value in TINY.items())
    return lambda options: cli(f"tune {tiny} --epochs 3 --device cpu --model mf --json {options}")


def trials():
    return [json.loads(path.read_text()) for path in Path("runs/tuning").glob("*/record.json")]


def test_tuning_gives_each_sampler_the_same_budget_on_validation_alone(tune, train, cli):
    winners = tune("--sampler uniform,dns,debiased --trials 5").lines
    for winner in winners:
        own = [trial for trial in trials() if trial["sampler"] == winner["sampler"]]
        assert winner["trials"] == len(own) == 5
        assert winner["valid"]["recall@20"] == max(t["metrics"]["valid"]["recall@20"] for t in own)
        assert len({(t["loss"], t["config"]["sampler"]["settings"]["k"]) for t in own}) == 1
    assert not any(trial["metrics"]["test"] for trial in trials())
    assert cli("list runs --json").lines == []

    records = train("--model mf --sampler uniform,dns,debiased --config tuned.yaml --json").lines
    assert [r["metrics"]["valid"]["recall@20"] for r in records] == [
        w["valid"]["recall@20"] for w in winners
    ]
    assert "no tuned settings for" in train("--model lightgcn --config tuned.yaml").err


def test_the_best_trial_is_not_trained_again(tune, train):
    tune("--sampler dns,rans --trials 3")
    assert not list(Path("runs/tuning").glob("*/checkpoint*"))
    options = "--model mf --sampler dns,rans --config tuned.yaml --json"
    handed_on, fresh = train(options), train(f"{options} --runs fresh")
    assert handed_on.err.count("Resuming after epoch 3") == 2
    for ours, theirs in zip(handed_on.lines, fresh.lines, strict=True):
        assert (ours["metrics"], ours["remarks"]) == (theirs["metrics"], theirs["remarks"])


def test_tuning_resumes_and_keeps_other_winners(tune):
    tune("--sampler uniform --trials 2")
    tune("--sampler dns --trials 3")
    resumed = tune("--sampler dns --trials 7")
    assert resumed.err.count(" done: ") == 4
    assert resumed.lines == tune("--sampler dns --trials 7 --runs fresh --out fresh.yaml").lines
    assert [w["trials"] for w in yaml.safe_load(Path("tuned.yaml").read_text())["winners"]] == [
        2,
        7,
    ]


def test_tuning_leaves_what_the_user_fixed(tune):
    tune("--sampler dns --trials 6 --lr 0.02 --set dns.pool=2")
    assert {
        (t["config"]["training"]["lr"], t["config"]["sampler"]["settings"]["pool"])
        for t in trials()
    } == {(0.02, 2)}
    assert len(trials()) == 6


def test_a_model_that_cannot_run_on_the_data_fails_no_search_of_another(cli, monkeypatch):
    monkeypatch.setattr("negbench.models.recommend.ease.MAX_ITEMS", 10)
    write_study(datasets=["simulated"], models=["mf", "ease"], samplers=["uniform"])
    result = cli("tune --study s.yaml --trials 2")
    assert result.code == 0 and "skipped" in result.out
    assert cli("tune --study s.yaml --trials 2 --model ease").code == 1


def test_a_studys_winners_are_its_tuned_preset(cli):
    write_study()
    winners = cli("tune --study s.yaml --trials 4 --json").lines
    outcome = cli("reproduce s.yaml --json")
    assert "2 of 2 cells have tuned settings." in outcome.err
    for row, winner in zip(outcome.lines[1:], winners, strict=True):
        assert winner["set"].items() <= row["settings"].items()
    assert cli("reproduce s.yaml --preset paper --json").lines[1]["settings"]["lr"] == 1e-4


def test_each_labelled_cell_keeps_its_own_winner_from_any_folder(cli, monkeypatch):
    models = [
        "mf",
        {"name": "mf", "label": "small", "set": {"dim": 4}},
        {"name": "ease", "set": {"l2": 7}},
    ]
    write_study("mine/s.yaml", models=models, samplers=["own.py:SemiHard"], seeds=1)
    shutil.copy(EXAMPLE, "mine/own.py")
    assert cli("tune --study mine/s.yaml --trials 1").code == 0
    monkeypatch.chdir("mine")
    outcome = cli("reproduce s.yaml --json")
    assert "2 of 2 cells have tuned" in outcome.err
    _, plain, small, ease = (row["settings"] for row in outcome.lines)
    assert (plain["model.dim"], small["model.dim"], ease["model.l2"]) == (64, 4, 7)


def test_a_label_that_goes_to_another_sampler_leaves_its_winner_behind(cli):
    write_study(samplers=[{"label": "Base", "name": "uniform"}], seeds=1)
    assert cli("tune --study s.yaml --trials 1").code == 0
    write_study(samplers=[{"label": "Base", "name": "popularity"}], seeds=1)
    assert "0 of 1 cells have tuned" in cli("reproduce s.yaml --dry-run").err


def test_a_cell_with_a_loss_of_ones_own_keeps_its_winner_from_any_folder(cli, monkeypatch):
    write_study("mine/s.yaml", samplers=[{"name": "dns", "loss": "my_loss.py:Focal"}], seeds=1)
    shutil.copy(EXAMPLE.with_name("my_loss.py"), "mine")
    assert cli("tune --study mine/s.yaml --trials 1").code == 0
    monkeypatch.chdir("mine")
    assert "1 of 1 cells have tuned" in cli("reproduce s.yaml --dry-run").err


def test_the_search_of_a_recipes_subclass_is_used(tune):
    name = subclass("search = {'k': [2, 3]}", name="debiased")
    assert "sampler.k" in tune(f"--sampler {name} --trials 1").one["set"]


def test_tune_neither_ignores_options_nor_rewrites_a_users_file(cli):
    Path("mine.yaml").write_text("# keep this\nlr: 0.1\n")
    assert cli("tune --out mine.yaml").refused("mine.yaml")
    assert cli("tune --split temporal --study", write_study()).refused("its own data options")


def test_a_model_tuned_once_serves_every_sampler(cli):
    write_study(samplers=["uniform", "dns"], model_tuned_for="uniform")
    uniform, dns = cli("tune --study s.yaml --trials 4 --json").lines
    shared = uniform["set"]["lr"], uniform["set"]["l2"]
    tried = {"uniform": set(), "dns": set()}
    for trial in trials():
        training = trial["config"]["training"]
        tried[trial["sampler"]].add((training["lr"], training["l2"]))
    assert len(tried["uniform"]) == dns["trials"] == 4 and tried["dns"] == {shared}
    assert cli("tune --study s.yaml --trials 4 --sampler dns --json").lines[0] == dns
    write_study(model_tuned_for="rns")
    assert cli("tune --study s.yaml").refused("model_tuned_for")


def test_a_model_is_not_left_untuned_where_its_row_cannot_run(cli):
    write_study(
        datasets=[{"name": "simulated"}],
        models=["mf", {"name": "lightgcn", "set": {"unit_length": False}}],
        samplers=["sensei", "dns"],
        model_tuned_for="sensei",
    )
    assert cli("tune --study s.yaml").refused("cannot run lightgcn on simulated")


def test_a_study_borrows_the_winners_of_another_by_label(cli):
    def winner(cell, sampler, **settings):
        methods = {"dataset": "simulated", "model": "mf", "sampler": sampler, "loss": "bpr"}
        found = {"cell": f"simulated / mf / {cell}", "trials": 1, "valid": {}, "set": settings}
        return methods | found

    static = {"label": "static", "name": "uniform", "set": {"refresh": "never"}}
    fresh = {"label": "fresh", "name": "uniform"}
    write_study("all/main.yaml", samplers=[static, fresh, "dns"])
    lent = [
        winner("static", "uniform", lr=0.11, **{"sampler.refresh": "never"}),
        winner("fresh", "uniform", lr=0.12, **{"sampler.refresh": 5}),
        winner("dns", "dns", lr=0.13),
    ]
    Path("all/main.tuned.yaml").write_text(yaml.safe_dump({"winners": lent}))
    rows = [static | {"label": "once", "tuned_as": "static"}, fresh, "dns", "popularity"]
    write_study("all/more.yaml", samplers=rows, tuned_in="main.yaml", seeds=1)
    own = [winner("dns", "dns", lr=0.14)]
    Path("all/more.tuned.yaml").write_text(yaml.safe_dump({"winners": own}))

    assert "3 of 4 cells have tuned" in cli("reproduce all/more.yaml").err
    rates = {}
    for path in Path("runs").glob("*/record.json"):
        config = json.loads(path.read_text())["config"]
        sampler = config["sampler"]
        rates[sampler["name"], sampler["settings"].get("refresh")] = config["training"]["lr"]
    assert rates == {
        ("uniform", "never"): 0.11,
        ("uniform", 5): 0.12,
        ("dns", None): 0.14,
        ("popularity", 1): MODELS.load("mf").defaults["lr"],
    }
    write_study(tuned_in="all/main.yaml", samplers=[{"name": "dns", "tuned_as": "hard"}])
    assert cli("reproduce s.yaml").refused("hard")
    write_study(tuned_in="ground-up/table9")
    assert cli("reproduce s.yaml").refused("ground-up/table9")


@pytest.mark.parametrize("name", built_in_studies())
def test_a_built_in_study_borrows_from_rows_of_the_same_sampler(name):
    study = read_study(built_in_studies()[name])
    lender = read_study(built_in_studies()[study.tuned_in or name])
    lent = {row.label or row.name: row for row in lender.samplers}
    for row in study.samplers:
        source = lent.get(row.tuned_as or row.label or row.name)
        assert source.name == row.name if source else row.name == "unbiased"


def test_a_models_defaults_for_a_sampler_yield_to_the_paper_and_to_the_user(train):
    def settings(options):
        config = train(f"--model lightgcn --sampler mcns --epochs 1 {options} --json").one["config"]
        return config["training"]["lr"], config["sampler"]["settings"]["steps"]

    assert settings("") == (0.003, 5)
    assert settings("--preset paper") == (1e-4, 3)
    assert settings("--lr 0.5 --set sampler.steps=2") == (0.5, 2)


@pytest.mark.parametrize("model", ["mf", "lightgcn"])
def test_a_models_defaults_for_a_sampler_are_its_stored_winner(model):
    winners = StoredSettings.read(winners_file(built_in_studies()["ground-up/table1"])).winners
    for owner, settings in configs._pairings()[model].items():
        if owner in ("rans", "warp", "recommended", "directau"):  # no rows of that table
            continue
        if model == "mf" and owner in ("nmrn", "sensei"):  # from a search of their own
            continue
        won = next(w.set for w in winners if w.model == model and owner in (w.sampler, w.loss))
        for name, value in settings.items():
            assert won.get(name, won.get(f"sampler.{name}", won.get(f"loss.{name}"))) == value


def test_a_winner_holds_what_was_searched_for_the_split_that_it_was_searched_on(tune, train):
    winner = tune("--sampler dns --trials 3 --set dns.top=1").one
    assert set(winner["set"]) == {"lr", "l2", "sampler.pool"} and winner["optuna"]
    assert winner["fixed"] == {"epochs": 3, "sampler.top": 1}
    command = "--model mf --sampler dns --config tuned.yaml --epochs 4 --json"
    record = train(command).one
    assert record["config"]["training"]["epochs"] == 4
    assert record["tuning"] == {"source": "tuned", "trials": 3, "stale": False}
    other = train(f"{command} --split leave-one-out")
    assert "no tuned settings" in other.err and other.one["tuning"]["source"] != "tuned"


def test_winners_go_stale_with_the_revision_of_a_part(tune, train, monkeypatch):
    tune("--sampler dns --trials 1")
    monkeypatch.setattr(LOSSES.load("bpr"), "revision", 99)
    assert train("--model mf --sampler dns --config tuned.yaml --json").one["tuning"]["stale"]


def test_every_method_gets_the_same_first_trials_of_the_shared_settings(tune):
    tune("--sampler uniform-pairs,srns --trials 2")
    rates = {(t["sampler"], t["config"]["training"]["lr"]) for t in trials()}
    assert len(rates) == 4 and len({lr for _, lr in rates}) == 2


def test_a_range_grows_while_the_best_trial_lies_at_its_edge(tune, monkeypatch):
    monkeypatch.setattr(MODELS.load("mf"), "search", {"lr": Range(0.0032, 0.004, log=True)})
    run = Execution.run

    def best_at_0_006(self, jobs):
        for job, record in zip(jobs, run(self, jobs), strict=True):
            record.metrics["valid"]["recall@20"] = 0.5 - abs(job.config.training.lr - 0.006)
            yield record

    monkeypatch.setattr(Execution, "run", best_at_0_006)
    winner = tune("--sampler uniform --trials 20 --set uniform.refresh=1").one
    assert winner["set"]["lr"] == pytest.approx(0.006, abs=0.001)


def test_a_misspelt_search_is_refused(tune, monkeypatch):
    monkeypatch.setattr(SAMPLERS.load("dns"), "search", {"pol": (2, 4)})
    assert tune("--sampler dns").refused("sampler.pol")


@pytest.mark.parametrize(
    ("registry", "name"),
    [(each, name) for each in (SAMPLERS, LOSSES, MODELS) for name in each.entries],
)
def test_every_value_of_a_search_space_is_a_valid_setting(registry, name):
    kind = registry.load(name)
    for key, values in kind.search.items():
        for value in (values.low, values.high) if isinstance(values, Range) else values:
            assert key in ("lr", "l2", "weight_decay") or kind.Config.parse(name, {key: value})
