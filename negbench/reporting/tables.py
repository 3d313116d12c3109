"""A section as a table in percent, or as flat rows in fractions."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from negbench.core.progress import printable
from negbench.reporting.render.page import Content, Ranked, Table
from negbench.reporting.rows import TIMES, UNITS, Estimate, Row, Section
from negbench.results.record import Record
from negbench.results.split_info import SplitInfo

_LONGEST_LABEL = 48
_MOST_METRICS = 4


def describe(data: SplitInfo) -> str:
    protocol = data.protocol
    parts = [f"{protocol['split']} split"]
    parts += [f"in {protocol['order']} order"] if "order" in protocol else []
    parts += ["with an exposure-free test"] if protocol.get("test") == "exposure-free" else []
    parts += ["of the largest component"] if protocol.get("largest_component") else []
    parts += ["with validation edges at test"] if protocol.get("valid_edges_at_test") else []
    parts += [f"against {protocol['negatives']} negatives"] if "negatives" in protocol else []
    return " ".join(parts)


def scale_of(metric: str) -> int:
    return 1 if metric in UNITS else 100


def unit_of(metric: str) -> str:
    """To follow a figure. Points of a score go without."""
    return f" {UNITS[metric]}" if metric in UNITS else ""


def shown(estimate: Estimate | None, metric: str) -> str:
    if estimate is None:
        return "-"
    figures = (estimate.mean, estimate.std)
    return " ± ".join(f"{scale_of(metric) * x:.2f}" for x in figures if x is not None)


def signed(metric: str, *values: float | None) -> str:
    """A difference, or the two ends of an interval."""
    return " to ".join(f"{scale_of(metric) * x:+.2f}" for x in values if x is not None) or "-"


def names_of(rows: Sequence[Row], most: int = 8, joint: str = "and") -> str:
    return listed([row.label for row in rows], most, joint)


def listed(names: Sequence[str], most: int = 8, joint: str = "and") -> str:
    *first, last = names
    if len(names) > most:
        first, last = first[: most - 1], f"{len(names) - most + 1} more"
    return f"{', '.join(first)} {joint} {last}" if first else last


def ranked(rows: Sequence[Row], metric: str, spread: bool = True) -> list[Content]:
    """Each row's figure, with the best two of every trained model marked."""
    estimates = [row.estimate(metric) for row in rows]
    estimates = [e if spread or not e else Estimate(e.mean) for e in estimates]
    means: dict[str, list[float]] = {}
    for row, estimate in zip(rows, estimates, strict=True):
        if row.sampler and estimate:
            means.setdefault(row.model, []).append(estimate.mean)
    podiums = {
        model: sorted(set(values), reverse=metric not in TIMES)[: min(2, len(values) - 1)]
        for model, values in means.items()
    }
    return [
        Ranked(shown(estimate, metric), podiums[row.model].index(estimate.mean) + 1)
        if estimate and estimate.mean in podiums.get(row.model, [])
        else shown(estimate, metric)
        for row, estimate in zip(rows, estimates, strict=True)
    ]


def results_table(section: Section) -> Table:
    rows, metrics = section.rows, [name for name in section.metrics if name != "seconds"]
    columns = [ranked(rows, metric) for metric in metrics]
    lines: list[list[Content]] = []
    numbers: dict[str, int] = {}
    tuned = any(row.tuning and row.tuning.trials for row in rows)
    mixed = any(row.source for row in rows)
    for index, row in enumerate(rows):
        label, notes = row.label, remarks(row, section)
        if len(label) > _LONGEST_LABEL and row.point:
            label, notes = row.sampler or row.model, [row.label, *notes]
        if marks := [numbers.setdefault(note, len(numbers) + 1) for note in notes]:
            label += f" [{', '.join(map(str, sorted(marks)))}]"
        lines.append(
            [
                *([row.model, label] if row.sampler else [label, ""]),
                next((record.loss or "" for record in row.records), ""),
                _rounded(row.mean(_negatives), ".0f"),
                *(column[index] for column in columns),
                *[str(row.tuning.trials) if row.tuning else ""] * tuned,
                *[row.source or ""] * mixed,
                str(len(row.records)),
                _rounded(row.mean(lambda record: record.best_epoch), ".0f"),
                _rounded(row.mean(lambda record: record.seconds.get("train")), ".1f"),
            ]
        )
    header = ["Model", "Sampler", "Loss", "Neg.", *metrics, *["Trials"] * tuned]
    header += [*["Source"] * mixed, "Runs", "Epoch", "Train s"]
    notes = [f"[{number}] {remark}" for remark, number in numbers.items()]
    notes += about_times(rows)
    minor = [header.index(name) for name in _minor(metrics) if not section.only]
    return Table(title_of(section), header, lines, notes, text_columns=3, minor=minor)


def _minor(metrics: Sequence[str]) -> list[str]:
    """Of many, all but the headline, its plain form and the last two."""
    if len(metrics) <= _MOST_METRICS:
        return []
    kept = metrics[0], metrics[0].removeprefix("expected-"), *metrics[-2:]
    return [name for name in metrics if name not in kept]


def about_times(rows: Sequence[Row]) -> list[str]:
    records = [record for row in rows for record in row.records if record.epochs]
    if len({record.machine for record in records if record.seconds}) > 1:
        return ["These runs used different hardware or threads, so their times do not compare."]
    untimed = not all(record.seconds for record in records)
    return ["Times of shipped rows are left out where they ran on other hardware."] * untimed


def title_of(section: Section) -> str:
    if section.data is None:
        return section.name
    splits = {record.split for row in section.rows for record in row.records}
    which = section.data.id if len(splits) == 1 else f"{len(splits)} splits"
    users = f" on {n:,} user{'s' * (n != 1)}" if (n := section.test_users) else ""
    return f"{section.name}, {describe(section.data)} ({which}): test{users}, percent"


def with_one_best_reference(sections: Sequence[Section]) -> tuple[list[Section], list[str]]:
    """Where it differs by dataset, it still takes one line of their table. Also gives the note."""
    best = {section.name: row.model for section in sections for row in section.rows if row.best_of}
    if len(set(best.values())) < 2:
        return list(sections), []
    renamed = [
        replace(s, rows=[replace(r, model="best reference") if r.best_of else r for r in s.rows])
        for s in sections
    ]
    which = ", ".join(f"{model} on {dataset}" for dataset, model in best.items())
    return renamed, [f"The best reference on validation is {which}."]


def tuning_remark(row: Row, others: Sequence[Row]) -> str | None:
    """How the choice of its settings falls short of that for the rows it is compared with."""
    if not row.sampler or row.problem:
        return None
    own, beside = row.tuning, [r.tuning for r in others if r.tuning and not r.problem]
    trials, most = own.trials if own else 0, max((tuning.trials for tuning in beside), default=0)
    found = ["tuned for an earlier revision of its parts"] if own and own.stale else []
    if trials < most:
        had = f"tuned in {trials} trial{'s' * (trials != 1)}" if trials else "not tuned"
        found.append(f"{had if own else 'no tuning on record'}, beside a row that had {most}")
    if own and own.source == "unvalidated defaults" and any(t.source != own.source for t in beside):
        found.append("its defaults were never validated with this model, unlike another row's")
    return "; ".join(found) or None


def remarks(row: Row, section: Section) -> list[str]:
    if row.problem:
        return [row.problem]
    found = list(filter(None, [tuning_remark(row, section.by_model().get(row.model, []))]))
    if row.best_of:
        found.append(f"untuned; of {', '.join(row.best_of)}, it validated best")
    for remark, count in Counter(r for record in row.records for r in _remarks(record)).items():
        share = f" (in {count} of {len(row.records)} runs)" if count < len(row.records) else ""
        found.append(remark + share)
    if wrong := row.mean(lambda record: record.diagnostics.get("negatives_in_training")):
        found.append(f"{wrong:.1%} of the negatives were training pairs")
    if skipped := row.mean(lambda record: record.diagnostics.get("positives_skipped_per_epoch")):
        found.append(f"{skipped:,.0f} positives an epoch had no negative and were left out")
    return found


def _remarks(record: Record) -> list[str]:
    found, training = list(record.remarks), record.config.training
    if training and record.floor:
        floor = record.floor.metrics["valid"]
        if all(record.metrics["valid"][name] <= value for name, value in floor.items()):
            found.append(f"no better than {record.floor.model} on validation")
        if is_cut_off(record):
            found.append(f"cut off at epoch {training.epochs}, perhaps while still improving")
    return found


def is_cut_off(record: Record) -> bool:
    training = record.config.training
    if not training or training.schedule != "constant":  # a cosine one is meant to run to its end
        return False
    # A patience as long as the run turns early stopping off, and says nothing of progress.
    return training.epochs - (record.best_epoch or 0) < min(training.patience, training.epochs / 2)


def _negatives(record: Record) -> float | None:
    return record.diagnostics.get("negatives_per_positive")


def _rounded(value: float | None, spec: str) -> str:
    return "" if value is None else format(value, spec)


def results_rows(sections: Sequence[Section]) -> list[dict[str, Any]]:
    """One flat object a row, with the same keys in each."""
    metrics = list(dict.fromkeys(metric for section in sections for metric in section.metrics))
    flats = []
    for section in sections:
        for row in section.rows:
            figures: dict[str, Any] = {}
            for part, prefix in (("test", ""), ("valid", "valid_")):
                for metric in metrics if part == "test" else [m for m in metrics if m not in TIMES]:
                    figures |= flat_estimate(prefix + metric, row.estimate(metric, part))
            flats.append(flat_row(section, row, figures))
    return flats


def flat_estimate(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    mean, std = (estimate.mean, estimate.std) if estimate else (None, None)
    return {name: mean, f"{name}_std": std}


def flat_row(section: Section, row: Row, figures: dict[str, Any]) -> dict[str, Any]:
    first = next(iter(row.records), None)
    return {
        "dataset": section.name,
        "split": " ".join(sorted({record.split for record in row.records})),
        "model": row.model,
        "sampler": first and first.sampler,
        "label": row.label,
        "loss": first and first.loss,
        "negatives": row.mean(_negatives),
        "runs": len(row.records),
        **figures,
        "best_epoch": row.mean(lambda record: record.best_epoch),
        "train_seconds": row.mean(lambda record: record.seconds.get("train")),
        "notes": "; ".join(remarks(row, section)),
        "settings": first and first.config.flat(),
        "hardware": first and first.machine,
        "code": first and first.environment["code"],
        "ids": " ".join(record.id for record in row.records).strip(),
        "tuning": row.tuning and row.tuning.source,
        "trials": row.tuning and row.tuning.trials,
        "test_users": section.test_users,
    } | ({"source": row.source} if any(row.source for row in section.rows) else {})


def as_csv(rows: Sequence[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(keys := dict.fromkeys(key for row in rows for key in row))
    writer.writerows([_as_text(row.get(key)) for key in keys] for row in rows)
    return text.getvalue()


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        value = json.dumps(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet runs text that starts like a formula, and in much of Europe ; starts a field.
    return re.sub(r'(^|;)(?=[ "]*[=+@-])', r"\1'", printable(value))
