import base64
import csv
import html
import io
import json
import re
import statistics
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from negbench.reporting.gate_page import Finding, as_junit
from negbench.reporting.render.documents import markdown
from negbench.reporting.render.page import Page, Table
from negbench.reporting.tables import as_csv


def rows_of(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_seeds_are_averaged_in_fractions_for_csv_and_percent_for_markdown(train, cli):
    recalls = [r["metrics"]["test"]["recall@20"] for r in train("--seeds 3 --json").lines]
    mean, std = statistics.mean(recalls), statistics.stdev(recalls)
    floor, row = rows_of(cli("report --format csv"))
    assert floor["model"] == "most-popular"
    assert [float(row[key]) for key in ("recall@20", "recall@20_std", "runs")] == pytest.approx(
        [mean, std, 3]
    )
    assert f"| {100 * mean:.2f} ± {100 * std:.2f} |" in cli("report --format md").out
    assert f"{100 * mean:.2f} ± {100 * std:.2f}" in cli("report").out


def test_another_loss_is_not_reported_as_other_code(train):
    printed = train("--model mf --loss bpr,bce").out
    assert "bce" in printed and "code=" not in printed


def test_runs_that_differ_in_a_setting_a_split_or_code_are_not_averaged(train, cli, monkeypatch):
    for options in ("--lr 0.01", "--lr 0.02", "--lr 0.02 --split-seed 1"):
        train(options)
    monkeypatch.setattr("negbench.results.identity.source_digest", lambda *modules: "edited")
    train("--lr 0.01")
    rows = cli("report --json --model lightgcn").lines
    assert [row["runs"] for row in rows if row["sampler"]] == [1, 1, 1, 1]
    markdown = cli("report --format md").out
    assert markdown.count("###") == 2 and "lr=0.02" in markdown and "code=" in markdown
    assert (
        max(row["runs"] for row in cli("report --json --across-splits").lines if row["sampler"])
        == 2
    )


def test_one_failed_seed_leaves_the_row_without_a_mean(train, cli):
    record = train("--seeds 2 --json").lines[0]
    failed = record | {
        "status": "failed",
        "reason": "diverged",
        "metrics": {"valid": {}, "test": {}},
    }
    Path("runs", record["id"], "record.json").write_text(json.dumps(failed))
    row = cli("report --json").lines[-1]
    assert row["recall@20"] is None and "failed in 1 of 2 runs" in row["notes"]


def test_a_model_that_has_not_learnt_is_marked(train):
    assert "no better than most-popular" in train("--lr 1e-9 --model mf").out


def test_filters_and_out(train, cli):
    train("--model mf,lightgcn --sampler uniform,dns")
    assert cli("report --model mf --sampler rns --out t/r.csv").code == 0
    rows = list(csv.DictReader(Path("t/r.csv").read_text().splitlines()))
    assert [(row["model"], row["sampler"]) for row in rows] == [
        ("most-popular", ""),
        ("mf", "uniform"),
    ]
    assert cli("report --dataset cora").refused("no such runs")


def test_a_files_name_stays_text(cli):
    name = "=[bold]a|b<i>\x1b[31m.csv"
    Path(name).write_text("".join(f"{u},{u + i}\n" for u in range(9) for i in range(9)))
    shown = cli("train --model most-popular --dataset", name).out
    assert r"=[bold]a|b<i>\x1b[31m.csv" in shown
    assert r"=\[bold\]a\|b\<i\>" in cli("report --format md").out
    assert rows_of(cli("report --format csv"))[0]["dataset"] == r"'=[bold]a|b<i>\x1b[31m.csv"


@pytest.mark.parametrize("label", ["=1+1", " @SUM(1)", "-2+3", "a;=1+1", 'a;"+1', "a\n=1", "\t=1"])
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(label):
    text = as_csv([{"label": label, "settings": {"name": label}, "difference": -0.5}])
    for separator in ",;\t":
        _, cells = csv.reader(io.StringIO(text), delimiter=separator)
        assert [cell for cell in cells if cell.lstrip()[:1] in list("=+-@")] in ([], ["-0.5"])
    assert text.endswith(",-0.5\n")


@pytest.mark.parametrize(
    "text",
    ["![a](b) <b>", "**a** _b_ `c` ~~d~~", "# a", "- a", "---", "1. a", "    a", "a|b\\", "&lt;"],
)
def test_markdown_renders_as_the_text_it_was(text):
    page = Page("", [text, Table("", ["h"], [[text]])])
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(markdown(page))
    escaped = html.escape(text.strip(), quote=False)
    assert f"<p>{escaped}</p>" in rendered and f"<td>{escaped}</td>" in rendered


def test_junit_is_well_formed_whatever_the_names():
    name = 'a"]]><b>&\x00\x1b\ufffe'
    root = ElementTree.fromstring(as_junit(name, [Finding(name, name, "failed", name)]))
    assert [element.tag for element in root.iter()][2:] == ["testcase", "failure"]
    assert root[0][0].get("classname") == r'a"]]><b>&\x00\x1b\ufffe'


def test_help_list_and_report_never_import_torch(train):
    train()
    commands = ["--help", "train --help", "report", "report --format csv", "report --format html"]
    commands += [
        f"list {kind}" for kind in ("datasets", "models", "samplers", "losses", "studies", "runs")
    ]
    script = f"""
import sys
from negbench.cli.main import main
for command in {commands}:
    try:
        main(command.split())
    except SystemExit as stop:
        assert stop.code == 0, command
    assert "torch" not in sys.modules, command
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "debiased" in done.stdout


def test_against_gives_intervals_over_seeds_and_users_and_marks_the_best(train, cli):
    train("--model mf --sampler uniform,dns,unbiased --seeds 3")
    markdown = cli("report --against rns --format md").out
    assert "| 95% over seeds | 95% over users | p |" in markdown
    assert markdown.rstrip().splitlines()[-1].count("No recommendation.")
    assert "test on 49 users" in markdown
    _, uniform, *others = rows = cli("report --against uniform --json").lines
    assert [row["difference"] for row in others] == pytest.approx(
        [row["recall@20"] - uniform["recall@20"] for row in others]
    )
    best, second, _ = sorted((100 * row["recall@20"] for row in rows[1:]), reverse=True)
    assert f"| **{best:.2f} ±" in markdown and f"| _{second:.2f} ±" in markdown
    assert cli("report --against popularity").refused("popularity")


@pytest.fixture
def hostile_runs(cli):
    name = r"$x^2 \input{a} & 5% <img src=x onerror=alert(1)> #_~.csv"
    Path(name).write_text("".join(f"{u},{u + i}\n" for u in range(20) for i in range(9)))
    for k in (1, 2):
        cli(f"train --model mf --epochs 2 --seeds 2 --set sampler.k={k} --dataset", name)
    return name


def test_html_is_one_file_with_figures_in_which_a_name_stays_text(hostile_runs, cli):
    assert cli("report --out r.html").code == 0
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(Path("r.html").read_text())
    assert any(hostile_runs in text for text in texts)
    images = [attributes for tag, attributes in tags if tag == "img"]
    kinds = [
        "learning curves",
        "quality against time",
        "against the number of negatives",
        "hardness by epoch",
        "false negatives by epoch",
        "popularity by epoch",
        "hardness and false negatives",
        "hardness and popularity",
    ]
    assert all(kind in image["alt"] for kind, image in zip(kinds, images, strict=True))
    for image in images:
        drawing = ElementTree.fromstring(
            base64.b64decode(image["src"].removeprefix("data:image/svg+xml;base64,"))
        )
        assert r"\input{a}" in "".join(drawing.itertext())
    assert not {"script", "link"} & {tag for tag, _ in tags}


def test_latex_spells_out_a_name(hostile_runs, cli):
    spelt = r"\$x\textasciicircum{}2 \textbackslash{}input\{a\} \& 5\% \textless{}img"
    assert spelt in cli("report --format latex").out


def test_a_narrow_terminal_loses_no_figure_and_breaks_no_name(train, cli, monkeypatch):
    train("--sampler debiased,uniform --seeds 2")
    figures = re.findall(r"\d+\.\d\d ± \d+\.\d\d", cli("report").out)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "60")
    narrow = re.sub(r"\x1b\[[\d;]*m", "", cli("report").out)
    assert len(figures) == 6 and all(figure in narrow for figure in figures)
    assert narrow.count("lightgcn") > 3 and max(map(len, narrow.splitlines())) <= 60
