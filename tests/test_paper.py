"""What goes into a paper, the best reference, `list`, and the forecast."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch

from negbench.core.described import described
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.data.builtin.manifests import manifests
from negbench.reporting.citing import keys_for, papers
from negbench.reporting.paper_table import paper_table
from negbench.reporting.render.documents import latex
from negbench.reporting.render.page import Page, Ranked
from negbench.reporting.rows import Section
from negbench.results.store import RunStore
from negbench.studies.configs import SplitFacts, resolve
from negbench.studies.executors import local
from negbench.studies.study import built_in_studies, read_study
from negbench.tasks.recommend.task import Recommend
from negbench.testing import small_split
from negbench.training import pace
from negbench.training.loop import Trainer
from tests.test_statistics import M, row  # noqa: F401

TINY = "--set data.users=100 --set data.items=150 --set data.interactions=800 --device cpu"
PARTS = [(each, name) for each in (SAMPLERS, LOSSES, MODELS, TASKS) for name in each.entries]


def test_other_cut_offs_are_scored_from_the_weights(train, cli, with_references):
    train("--model mf --sampler uniform,dns --seeds 2")
    rows = cli("report --metric recall@5,NDCG@20 --json").lines
    assert len(rows) == 4 and all(line["recall@5"] and "hr@20" not in line for line in rows)
    for line in rows[2:]:
        again = [cli(f"evaluate {run} --metric recall@5 --json").one for run in line["ids"].split()]
        assert line["recall@5"] == pytest.approx(
            np.mean([record["metrics"]["test"]["recall@5"] for record in again])
        )
    table = cli("report --metric recall@5,ndcg@20 --format latex --ours dns").out
    gain = rows[3]["recall@5"] / rows[2]["recall@5"] - 1
    assert f"Improv. & {100 * gain:+.1f}".replace("-", "$-$") in table
    assert r"Method & Recall@5 & NDCG@20 \\" in table and table.endswith("\\end{table}\n")
    assert cli("report --metric recal@5").refused("recal@5")
    assert cli("report --metric recall@20 --ours mcns").refused("mcns")


def test_bold_underline_star_and_improvement(row):  # noqa: F811
    def column(ours=None, **means):
        rows = [row(name, [mean - 0.001, mean, mean + 0.001]) for name, mean in means.items()]
        table = paper_table([Section("d", rows, only=[M])], ours)
        return dict(table.rows), latex(Page("", [table]))

    entries, text = column(a=0.2, b=0.25, c=0.1)
    best, second = Ranked("25.00", 1, starred=True), Ranked("20.00", 2)
    assert entries == {"a": second, "b": best, "c": "10.00", "Improv.": "+25.0%"}
    assert r"\textbf{25.00}\rlap{$^*$}" in text and r"\underline{20.00}" in text
    assert column(a=0.2, b=0.2005)[0]["b"] == Ranked("20.05", 1, starred=False)
    entries, _ = column("a", a=0.2, b=0.25, c=0.1)
    assert list(entries)[-2:] == ["a", "Improv."] and entries["Improv."] == "-20.0%"
    assert not entries["b"].starred


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")
def test_the_fragments_compile_in_two_columns_and_fit(cli):
    name = r"$x^2 & 5% #_~.csv"
    Path(name).write_text("".join(f"{u},{u + i}\n" for u in range(20) for i in range(9)))
    assert cli("compare --trials 1 --seeds 2 --set epochs=2 --out p --dataset", name).code == 0
    assert cli("report --out p/all.tex").code == 0
    figure = next(Path("p").glob("*curves.pdf"))
    Path("main.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage[margin=0.75in]{geometry}"
        r"\usepackage{booktabs,graphicx}\begin{document}\sloppy\input{p/table}\input{p/protocol}"
        rf"\input{{p/all}}\par\noindent\includegraphics{{{figure}}}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "main"], capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout


def test_figures_as_pdf_have_bands_and_no_type_3_font(train, cli):
    train("--model mf --sampler uniform,dns --seeds 2 --set eval_every=1")
    assert cli("report --figures figures --out all.pdf").code == 0
    curves = Path("figures/mf-on-simulated-learning-curves.pdf").read_bytes()
    assert b"/ca 0.15" in curves and b"/Type3" not in curves
    pages = re.findall(rb"/Type /Page\b", Path("all.pdf").read_bytes())
    assert len(pages) == len(list(Path("figures").iterdir())) > 4
    assert cli("report --format pdf").refused("--out")


def test_the_headline_is_what_was_monitored(train, cli, with_references):
    lines = train("--model mf --set monitor=ndcg@7").out.splitlines()
    header, *rows = (line.split() for line in lines[2:6])
    assert header[4] == "ndcg@7" and not any("-" in cells for cells in rows)


def test_tables_show_the_reference_that_validates_best(train, cli, with_references, monkeypatch):
    shown = train("--model mf").out
    fitted = RunStore(Path("runs")).references.records()
    best = max(fitted, key=lambda record: record.metrics["valid"]["recall@20"])
    assert len(fitted) == 3 and re.search(rf"^{best.model} \[", shown, re.MULTILINE)
    rows = cli("report --model mf --json").lines
    assert [line["model"] for line in rows] == ["most-popular", best.model, "mf"]
    assert rows[1]["recall@20"] == best.metrics["test"]["recall@20"]
    assert len(cli("list runs --json").lines) == 1
    assert train("--model lightgcn").err.count(" done: ") == 1

    monkeypatch.setattr("negbench.models.recommend.ease.MAX_ITEMS", 10)
    assert "of ials, gf-cf, it validated best" in train("--model mf --runs big").out
    assert "validated best" not in train("--model mf --runs none --no-reference").out


def test_a_study_shows_it_too(cli, with_references):
    from tests.test_studies import write_study

    rows = cli(f"reproduce {write_study(seeds=1)} --json").lines
    assert rows[1]["model"] in TASKS.entries["recommend"].references and len(rows) == 4


def test_a_link_table_fits_a_terminal_and_loses_nothing_elsewhere(cli):
    np.savetxt("edges.csv", np.random.default_rng(0).integers(400, size=(5000, 2)), "%d", ",")
    shown = cli("train --dataset edges.csv --task link --epochs 1 --set model.dim=8").out
    assert shown.splitlines()[2].split()[4:8] == ["expected-hits@20", "hits@20", "mrr", "auc"]
    assert "| hits@50 |" in cli("report --format md").out


@pytest.mark.parametrize(("registry", "name"), PARTS, ids=[name for _, name in PARTS])
def test_what_is_read_from_a_parts_source_is_what_its_class_says(registry, name):
    read, kind = described(registry, name), registry.load(name)
    assert read.revision == kind.revision
    if registry is not TASKS:
        fields = kind.Config.model_fields
        assert read.citation == kind.citation
        assert read.settings == {key: field.get_default() for key, field in fields.items()}


def test_list_gives_papers_and_a_recipes_settings(cli):
    listed = {line["name"]: line for line in cli("list samplers --json").lines}
    assert listed["dns"]["paper"] == "Zhang et al. 2013" and listed["dns"]["settings"]["pool"] == 16
    assert listed["debiased"]["settings"].items() >= {"k": 8, "form": "normalised"}.items()
    assert "pool=16" in cli("list samplers").out


def test_every_cited_part_and_dataset_has_its_bibtex(cli):
    parts = [
        p for kind in ("samplers", "losses", "models") for p in cli(f"list {kind} --json").lines
    ]
    for part in (part for part in parts if part["paper"]):
        entries = [" ".join(map(str, papers()[key].values())) for key in keys_for(part["name"])]
        first, *_, last = part["paper"].replace("Velickovic", "Petar").split()
        assert any(first in entry and last in entry for entry in entries), part["name"]
    for name, manifest in manifests().items():
        firsts = {papers()[key]["author"].split(" and ")[0].split()[-1] for key in keys_for(name)}
        assert not manifest.citation or manifest.citation.split()[0].strip(",") in firsts, name


def test_no_table_calls_a_method_ours():
    for file in built_in_studies().values():
        assert not any(re.search(r"\bour", label, re.I) for label in read_study(file).row_labels)


def test_short_help_and_completion(cli, monkeypatch):
    assert cli("compare -h").out == cli("compare --help").out
    assert "--install-completion" in cli("-h").out
    for name, value in {
        "_NEGBENCH_COMPLETE": "complete_bash",
        "COMP_WORDS": "negbench compare --bu",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert cli("").out.split() == ["--budget"]


def test_a_long_command_first_says_how_long(train, monkeypatch):
    assert "will take" not in train("--seeds 2 --runs short").err
    monkeypatch.setattr("negbench.studies.forecast._PAIRS_WORTH_TIMING", 0)
    monkeypatch.setattr("negbench.studies.forecast.pace_of", lambda *_: pace.Pace(10, 30))
    told = train("--sampler uniform,dns --seeds 3").err
    assert told.index("This will take about 10 min.") < told.index(" done: ")
    assert re.search(r"1 of 6; .* gone of the 10 min expected, about 5 min left", told)


def test_runs_that_cannot_be_timed_here_are_foretold_from_the_first(train, monkeypatch):
    monkeypatch.setattr("negbench.studies.forecast._PAIRS_WORTH_TIMING", 0)
    monkeypatch.setattr("negbench.studies.forecast.pace_of", lambda *_: 1 / 0)
    monkeypatch.setattr("negbench.core.progress.LONG_SECONDS", 0)
    told = train("--seeds 3").err
    assert told.count("This will take") == 1 and told.index("This will") > told.index(" done: ")


def test_a_few_steps_give_the_time_of_an_epoch(monkeypatch):
    task, now, step = Recommend(small_split(), torch.device("cpu")), [0.0], Trainer.step
    config, _ = resolve(SplitFacts.of(task), "mf", "uniform", None, None, [{"batch_size": 16}])

    def slow(self, batch):
        now[0] += 0.05 if now[0] > 1 else 0.6  # two slow ones first
        step(self, batch)

    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr(Trainer, "step", slow)
    steps = len(task.graph.edges) / 16
    assert pace.pace_of(task, config).epoch == pytest.approx(0.05 * steps)
    assert now[0] == pytest.approx(1.2 + 4 * 0.05) and steps > 30


def test_trials_load_their_data_once_and_skip_the_floor(cli, monkeypatch):
    loads, load = [], local.stored_split
    monkeypatch.setattr(local, "stored_split", lambda split: loads.append(split) or load(split))
    monkeypatch.setattr("negbench.training.runner.floor_of", lambda *_: 1 / 0)
    assert cli(f"tune {TINY} --sampler uniform,dns --epochs 1 --trials 4").code == 0
    assert len(loads) == 1
