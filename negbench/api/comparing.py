"""`compare`. The shipped leaderboard alone needs no torch and no data."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome, Where
from negbench.core.files import write_atomically
from negbench.core.overrides import normalised
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.reporting import citing
from negbench.reporting.advice import choices_table, standings_of
from negbench.reporting.charts import USUAL_FIGURES, charts
from negbench.reporting.overview import overview
from negbench.reporting.paper_table import paper_table
from negbench.reporting.render import documents
from negbench.reporting.render.page import Command, Page
from negbench.reporting.rows import Row, Section
from negbench.reporting.standings import Standings
from negbench.reporting.study_page import write_figures
from negbench.reporting.tables import as_csv
from negbench.studies.leaderboard import Comparison, Leaderboard

_UNITS = {"h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class CompareRequest:
    methods: Sequence[str] = ()
    datasets: Sequence[str] = ()  # none: those of the leaderboard
    data: Mapping[str, Any] = field(default_factory=dict)
    splits: int = 1
    model: str | None = None
    trials: int | None = None
    seeds: int | None = None
    budget: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    retrain: bool = False

    @property
    def changes_nothing(self) -> bool:
        asked = self.splits > 1, self.trials, self.seeds, self.settings, self.retrain
        return not any([*asked, *self.data.values()])


def seconds_in(budget: str) -> float:
    text, part = budget.strip().lower(), r"(\d{1,6}(?:\.\d+)?) ?(h|m|s)(?:in)? ?"
    seconds = sum(float(amount) * _UNITS[unit] for amount, unit in re.findall(part, text))
    if not (seconds and re.fullmatch(f"(?:{part})+", text)):
        raise InputError(f"--budget takes a time such as 90s, 20m or 1.5h, not {budget!r}.")
    return seconds


def compare(
    request: CompareRequest, where: Where, out: Path | None = None
) -> Outcome[dict[str, Any]]:
    seconds = seconds_in(str(request.budget)) if request.budget is not None else None
    if min(n for n in (request.trials, request.seeds, request.splits) if n is not None) < 1:
        raise InputError("trials, seeds and splits must be 1 or more.")
    if out and out.exists() and not out.is_dir():
        raise InputError(f"--out takes a folder, and {out} is a file.")
    is_bare = request.changes_nothing and not (request.methods or request.datasets)
    if is_bare and (whole := _whole_leaderboard(request.model, out)):
        return whole
    found = _shipped(request) or _measured(request, where, seconds)
    standings = [Standings(comparison.section, named) for comparison, named in found]
    rows = [row for each in standings for row in each.section.rows]
    if empty := next((each for each in standings if not each.measured), None):
        reason = str(empty.section.rows[0].problem).rstrip(".")
        return Outcome(Page("", []), [], nothing=f"Nothing could be measured: {reason}.")

    conclusion: list[str | Command] = []
    for each, (comparison, _) in zip(standings, found, strict=True):
        conclusion += [f"On {each.section.name}:"] * (len(found) > 1)
        conclusion += [*each.decision(), *_next_steps(each.choice, comparison, request, where)]
    tables = [each.table(own.notes) for each, (own, _) in zip(standings, found, strict=True)]
    failed = any(record.status == "failed" for row in rows for record in row.records)
    lines = [line for each in standings for line in each.lines()]
    outcome = Outcome(Page("", tables, conclusion), lines, failed)
    if out:
        _write(outcome, [each.section for each in standings], standings[0].named, out)
    return outcome


def _whole_leaderboard(model: str | None, out: Path | None) -> Outcome[dict[str, Any]] | None:
    """In one table, if it has several datasets or models."""
    board = Leaderboard()
    sections = board.sections((), model and model.lower())
    measured = [replace(s, rows=[row for row in s.rows if not row.blank]) for s in sections]
    if len(standings := list(standings_of(measured))) < 2:
        return None
    table = overview(sections, brief=True)
    last = standings[-1]
    words = ["negbench", "compare", "--dataset", last.section.name, "--model", last.model]
    page = Page(
        "",
        [replace(table, notes=[*table.notes, *board.study.notes]), choices_table(standings)],
        ["For one column's intervals, times and tuning:", Command(shlex.join(words))],
    )
    outcome = Outcome(page, [line for each in standings for line in each.lines()])
    if out:
        _write(outcome, [section for section in measured if section.by_model()], (), out)
    return outcome


Found = list[tuple[Comparison, list[str]]]  # each with the labels of the methods that were named


def _shipped(request: CompareRequest) -> Found:
    """If the leaderboard answers all of the request."""
    if not request.changes_nothing:
        return []
    board = Leaderboard()
    sections = board.sections(request.datasets, (request.model or board.usual_model).lower())
    found = list(board.comparisons(sections if request.datasets else sections[:1]))
    named = [method.strip().lower() for method in request.methods]
    for comparison in found:
        if not set(named) <= {r.label for r in comparison.section.rows if r.sampler and r.records}:
            return []
    if len({each.section.name for each in found}) < len(request.datasets):
        return []
    return [(comparison, named) for comparison in found]


def _measured(request: CompareRequest, where: Where, seconds: float | None) -> Found:
    datasets = request.datasets
    if not datasets:
        datasets = [Leaderboard().study.datasets[0].name]
        note(f"Comparing on {datasets[0]}. --dataset chooses another.")

    from negbench.studies.compare import Wanted, compared

    wanted = Wanted(
        request.methods,
        request.data,
        request.splits,
        request.model,
        request.trials,
        request.seeds,
        seconds and seconds / len(datasets),
        normalised(request.settings),
        request.retrain,
    )
    with where.execution().opened() as execution:
        return [compared(dataset, wanted, execution) for dataset in datasets]


def _next_steps(
    row: Row, comparison: Comparison, request: CompareRequest, where: Where
) -> Iterator[str | Command]:
    record, name = row.records[0], comparison.section.name
    dataset = next((d for d in request.datasets if d == name or Path(d).name == name), name)
    runs = ["--runs", str(where.runs)] * (Path(where.runs) != Path("runs"))
    words = ["negbench", "train", "--dataset", dataset]
    for key, value in request.data.items():
        listed = isinstance(value, list | tuple)
        for each in value if listed and key == "where" else [value] * bool(value or value == 0.0):
            text = ",".join(map(str, each)) if isinstance(each, list | tuple) else str(each)
            words += [f"--{key.replace('_', '-')}", text] * ((key, text) != ("split_seed", "0"))
    words += ["--model", row.model, *["--sampler", str(record.sampler)] * bool(row.sampler)]
    words += ["--loss", str(record.loss)] * (row.sampler not in ("", record.sampler))
    for key, value in comparison.settings[row.label].items():
        words += ["--set", f"{key}={value}"]
    yield "This trains it:"
    yield Command(shlex.join([*words, *runs]))
    if row.source == "trained" and (row.sampler or record.data.task != "link"):
        yield "It is trained already, and this exports it:"
        yield Command(shlex.join(["negbench", "export", record.id, "--out", "export", *runs]))


def _write(
    outcome: Outcome[dict[str, Any]],
    sections: Sequence[Section],
    named: Sequence[str],
    folder: Path,
) -> None:
    shown = [replace(section, only=_for_a_paper(section.metrics)) for section in sections]
    table = paper_table(shown, next(iter(named), None))
    page = replace(
        outcome.page, blocks=[*outcome.page.blocks, table, *charts(sections, USUAL_FIGURES)]
    )
    files = {
        "table.tex": documents.latex(Page("", [table])),
        "protocol.tex": "\n".join(map(citing.protocol, sections)),
        "negbench.bib": citing.bibtex(sections),
        "table.md": documents.markdown(page),
        "table.html": documents.web_page(page),
        "measured.csv": as_csv(outcome.lines),
    }
    for name, text in files.items():
        write_atomically(folder / name, text)
    write_figures(page, folder)
    note(f"Wrote {', '.join(files)} and {len(page.charts)} PDF figures to {folder}")


def _for_a_paper(metrics: Sequence[str]) -> list[str]:
    """The headline, and the usual one of another kind."""
    kind = metrics[0].partition("@")[0]
    others = (name for name in metrics if name.partition("@")[0] in {"recall", "ndcg", "hr", "mrr"})
    return [metrics[0], *[name for name in others if not name.startswith(kind)][:1]]
