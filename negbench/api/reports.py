"""`report`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from negbench.core.registry import MODELS, SAMPLERS
from negbench.errors import InputError
from negbench.reporting.differences import with_differences
from negbench.reporting.render import documents
from negbench.reporting.render.page import Page
from negbench.reporting.report import report_page
from negbench.reporting.rows import Section, summarise
from negbench.reporting.tables import as_csv, results_rows
from negbench.results.store import RunStore


@dataclass(frozen=True)
class Report:
    sections: Sequence[Section]
    against: str | None

    def rows(self) -> list[dict[str, Any]]:
        if self.against:
            return with_differences(self.sections, self.against)
        return results_rows(self.sections)

    def page(self) -> Page:
        return report_page(self.sections, self.against)

    def text(self, kind: str) -> str:
        """As json, csv, md, latex or html."""
        if kind == "json":
            return "".join(json.dumps(row) + "\n" for row in self.rows())
        if kind == "csv":
            return as_csv(self.rows())
        render = {"latex": documents.latex, "html": documents.web_page}
        return render.get(kind, documents.markdown)(self.page())


def report(
    runs: str | Path,
    datasets: Sequence[str] = (),
    models: Sequence[str] = (),
    samplers: Sequence[str] = (),
    against: str | None = None,
    across_splits: bool = False,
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
    return Report(summarise(records, store, across_splits), base)
