"""`report`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from negbench.core.files import write_atomically
from negbench.core.progress import note
from negbench.core.registry import MODELS, SAMPLERS
from negbench.errors import InputError, unknown
from negbench.reporting.differences import with_differences
from negbench.reporting.paper_table import is_called
from negbench.reporting.render import documents
from negbench.reporting.render.page import Page
from negbench.reporting.report import report_page
from negbench.reporting.rows import Row, Section, summarise, with_floor
from negbench.reporting.tables import as_csv, results_rows
from negbench.results.store import RunStore


@dataclass(frozen=True)
class Report:
    sections: Sequence[Section]
    against: str | None
    ours: str | None = None

    def rows(self) -> list[dict[str, Any]]:
        if self.against:
            return with_differences(self.sections, self.against)
        return results_rows(self.sections)

    def page(self) -> Page:
        return report_page(self.sections, self.against, self.ours)

    def text(self, kind: str) -> str:
        """As json, csv, md, latex or html."""
        if kind == "json":
            return "".join(json.dumps(row) + "\n" for row in self.rows())
        if kind == "csv":
            return as_csv(self.rows())
        render = {"latex": documents.latex, "html": documents.web_page}
        page = self.page()
        if kind == "latex" and self.sections[0].only:  # nothing but what goes into a paper
            page = Page("", page.blocks[:1])
        return render.get(kind, documents.markdown)(page)

    def write(self, path: Path, kind: str) -> None:
        if kind != "pdf":
            write_atomically(path, self.text(kind))
            return
        from negbench.reporting.render.drawing import pdf

        if not (charts := self.page().charts):
            raise InputError("These runs have no figures, since none of them was trained.")
        write_atomically(path, pdf(charts))


def report(
    runs: str | Path,
    datasets: Sequence[str] = (),
    models: Sequence[str] = (),
    samplers: Sequence[str] = (),
    against: str | None = None,
    across_splits: bool = False,
    metrics: Sequence[str] = (),
    ours: str | None = None,
    may_be_empty: bool = False,
) -> Report:
    store, base = RunStore(Path(runs)), against and SAMPLERS.canonical(against)
    files = {Path(name).name.lower() for name in datasets}
    models, samplers = list(map(MODELS.canonical, models)), list(map(SAMPLERS.canonical, samplers))
    records = [
        record
        for record in store.records()
        if (not files or Path(record.dataset).name.lower() in files)
        and (not models or record.model in models)
        and (not samplers or record.sampler in samplers or (base and record.sampler == base))
    ]
    if not records and not may_be_empty:
        raise InputError(f"{runs} holds no such runs. 'negbench train' makes them.")
    if base and all(record.sampler != base for record in records):
        raise InputError(f"None of these runs used {base}, so there is nothing to compare against.")
    sections = summarise(records, store, across_splits)
    if ours and not metrics:
        raise InputError("--ours is for the table of --metric, such as --metric recall@20,ndcg@20.")
    rows = [row for section in sections for row in section.rows if row.sampler]
    if ours and not any(is_called(row, ours) for row in rows):
        raise unknown("row", ours, {row.label for row in rows})
    wanted = list(dict.fromkeys(metric.strip().lower() for metric in metrics))
    return Report(_scored_by(wanted, sections, store) if wanted else sections, base, ours)


def _scored_by(
    metrics: Sequence[str], sections: Sequence[Section], store: RunStore
) -> list[Section]:
    """Where the runs are of several tasks, each takes the metrics of its own."""
    several_tasks = len({section.data.task for section in sections if section.data}) > 1
    scored = []
    for section in sections:
        kinds = {name.partition("@")[0] for name in section.metrics}
        own = [name for name in metrics if not several_tasks or name.partition("@")[0] in kinds]
        rows = [_with_metrics(row, own, store) for row in section.rows if row.records[0].id]
        scored += [Section(section.name, with_floor(rows), only=own)] * bool(own)
    for name in set(metrics) - {name for section in scored for name in section.only}:
        raise InputError(f"These runs are of several tasks. For {name}, choose with --dataset.")
    return scored


def _with_metrics(row: Row, metrics: Sequence[str], store: RunStore) -> Row:
    """Scores its stored models again if their records lack a metric."""
    if row.problem or all(set(metrics) <= r.metrics["test"].keys() for r in row.records):
        return row
    from negbench.training.hardware import choose_device
    from negbench.training.rescore import rescore

    note(f"Scoring {row.label} by {', '.join(metrics)}")
    place, device = store.references if row.best_of else store, choose_device("auto", None)
    again = {r.id: rescore(place.folder(r.id), metrics, None, device) for r in row.records}
    records = [record for record, _ in again.values()]
    return replace(row, records=records, user_sums=lambda record: again[record.id][1])
