"""Summaries as tables in percent, or as CSV in fractions."""

import csv
import io
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from negbench.reporting.summary import Estimate, Row, Section
from negbench.reporting.table import Table
from negbench.runs.record import Record, SplitInfo


def describe(data: SplitInfo) -> str:
    protocol = data.protocol
    parts = [f"{protocol['split']} split"]
    parts += [f"in {protocol['order']} order"] if "order" in protocol else []
    parts += ["with an exposure-free test"] if protocol.get("test") == "exposure-free" else []
    parts += ["of the largest component"] if protocol.get("largest_component") else []
    parts += ["with validation edges at test"] if protocol.get("valid_edges_at_test") else []
    parts += [f"against {protocol['negatives']} negatives"] if "negatives" in protocol else []
    return f"{data.dataset}, {' '.join(parts)}"


def results_table(section: Section) -> Table:
    splits = sorted({record.split for row in section.rows for record in row.records})
    names = splits[0] if len(splits) == 1 else f"{len(splits)} splits"
    rows = []
    numbers: dict[str, int] = {}
    for row in section.rows:
        first = row.first
        marks = [numbers.setdefault(remark, len(numbers) + 1) for remark in _remarks(row)]
        mark = f" ({', '.join(map(str, marks))})" if marks else ""
        rows.append(
            [
                first.model + ("" if first.sampler else mark),
                first.sampler + mark if first.sampler else "",
                first.loss or "",
                _rounded(row.mean(_negatives), ".3g"),
                *(_percent(row.estimate("test", metric)) for metric in section.metrics),
                str(len(row.records)),
                _rounded(row.mean(lambda record: record.best_epoch), ".0f"),
                _rounded(row.mean(lambda record: record.seconds.get("train")), ".1f"),
            ]
        )
    header = ["Model", "Sampler", "Loss", "Neg.", *section.metrics, "Runs", "Epoch", "Train s"]
    title = f"{describe(section.first.data)} ({names}): test, percent"
    notes = [f"({number}) {remark}" for remark, number in numbers.items()]
    return Table(title, header, rows, notes, text_columns=3)


def _remarks(row: Row) -> list[str]:
    remarks = [row.distinction, row.problem]
    for remark, count in Counter(r for record in row.records for r in record.remarks).items():
        share = f" (in {count} of {len(row.records)} runs)" if count < len(row.records) else ""
        remarks.append(remark + share)
    if not row.problem and (training := row.first.config.training):
        if any(_not_above_floor(record) for record in row.records):
            assert row.first.floor
            remarks.append(f"no better than {row.first.floor.model} on validation")
        if any(training.epochs - (r.best_epoch or 0) < training.patience for r in row.records):
            remarks.append(f"cut off at {training.epochs} epochs, perhaps while still improving")
        if wrong := row.mean(lambda record: record.diagnostics.get("negatives_in_training")):
            remarks.append(f"{wrong:.1%} of the negatives were training pairs")
        if skipped := row.mean(lambda record: record.diagnostics["positives_skipped_per_epoch"]):
            remarks.append(f"{skipped:,.0f} positives an epoch had no negative and were left out")
    return [remark for remark in remarks if remark]


def _not_above_floor(record: Record) -> bool:
    assert record.floor
    floor = record.floor.metrics["valid"]
    return all(record.metrics["valid"][name] <= value for name, value in floor.items())


def _negatives(record: Record) -> float | None:
    return record.diagnostics.get("negatives_per_positive")


def _rounded(value: float | None, spec: str) -> str:
    return "" if value is None else format(value, spec)


def _percent(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    spread = "" if estimate.std is None else f" ± {100 * estimate.std:.2f}"
    return f"{100 * estimate.mean:.2f}{spread}"


def results_rows(sections: Sequence[Section]) -> list[dict[str, Any]]:
    """One flat object a row, with the same keys in each."""
    metrics = dict.fromkeys(metric for section in sections for metric in section.metrics)
    return [_flat(row, list(metrics)) for section in sections for row in section.rows]


def _flat(row: Row, metrics: list[str]) -> dict[str, Any]:
    first = row.first
    flat: dict[str, Any] = {
        "dataset": first.dataset,
        "split": " ".join(sorted({record.split for record in row.records})),
        "model": first.model,
        "sampler": first.sampler,
        "loss": first.loss,
        "negatives": row.mean(_negatives),
        "runs": len(row.records),
    }
    for part, prefix in (("test", ""), ("valid", "valid_")):
        for metric in metrics:
            estimate = row.estimate(part, metric)
            flat[f"{prefix}{metric}"] = estimate and estimate.mean
            flat[f"{prefix}{metric}_std"] = estimate and estimate.std
    return flat | {
        "best_epoch": row.mean(lambda record: record.best_epoch),
        "train_seconds": row.mean(lambda record: record.seconds.get("train")),
        "notes": "; ".join(_remarks(row)),
        "settings": first.config.flat(),
        "hardware": first.environment["hardware"],
        "code": first.environment["code"],
        "ids": " ".join(record.id for record in row.records).strip(),
    }


def results_csv(sections: Sequence[Section]) -> str:
    rows = results_rows(sections)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows([map(_cell, row.values()) for row in rows])
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value)
    # A spreadsheet would run text that starts like a formula.
    return f"'{value}" if isinstance(value, str) and value[:1] in list("=+-@\t\r") else value
