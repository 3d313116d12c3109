"""The table that papers print: datasets and metrics across, methods down."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from negbench.core.registry import TASKS
from negbench.reporting.render.page import Content, Ranked, Table
from negbench.reporting.render.titles import in_print
from negbench.reporting.rows import Row, Section, label_of
from negbench.reporting.statistics import compare
from negbench.reporting.tables import tuning_remark, with_one_best_reference

_IMPROVEMENT = "Improv."
_FITTED = {name for task in TASKS.entries.values() for name in task.references}  # after the floor


def _names(rows: Sequence[Row]) -> dict[str, Row]:
    """With no more detail than tells these rows apart, so that they match across datasets."""

    def name(row: Row, detail: int) -> str:
        method, loss = row.sampler or row.model, row.records[0].loss if row.records else None
        plug_in_loss = loss and ":" in loss and loss not in method
        plain = in_print(f"{method}+{loss}" if plug_in_loss or "loss" in row.point else method)
        return (plain, label_of(plain, row.point), row.label)[detail]

    named: dict[str, Row] = {}
    taken = [Counter(name(row, detail) for row in rows) for detail in (0, 1)]
    for row in rows:
        detail = next((d for d in (0, 1) if taken[d][name(row, d)] == 1), 2)
        named[name(row, detail)] = row
    return named


@dataclass(frozen=True)
class _Column:
    """One model's rows on one dataset, by one metric."""

    rows: dict[str, Row]
    metric: str

    @property
    def means(self) -> dict[str, float]:
        """The best first."""
        found = {k: fmean(v) for k, row in self.rows.items() if (v := row.values(self.metric))}
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def entry(self, name: str, ours: str | None) -> Content:
        means = self.means
        if name not in means:
            return "-"
        text, row = f"{100 * means[name]:.2f}", self.rows[name]
        podium = sorted(set(means.values()), reverse=True)[: min(2, len(means) - 1)]
        if not row.sampler or means[name] not in podium:
            return text
        place = podium.index(means[name]) + 1
        return Ranked(text, place, place == 1 and ours in (None, name) and self._beats_all(name))

    def _beats_all(self, name: str) -> bool:
        others = (self.rows[other] for other in self.means if other != name)
        leads = (compare(self.rows[name], other, self.metric) for other in others)
        return all(lead and lead.interval and lead.interval[0] > 0 for lead in leads)

    def improvement(self, ours: str | None) -> str:
        means = self.means
        own = means.pop(ours or next(iter(means), ""), None)
        rival = max(means.values(), default=0)
        return f"{own / rival - 1:+.1%}" if own is not None and rival else "-"


def _ours(named: dict[str, Row], asked: str | None) -> str | None:
    """The row that was asked for, or else the only plug-in."""
    found = [
        name
        for name, row in named.items()
        if (is_called(row, asked) or name.lower() == asked.lower() if asked else row.is_own)
    ]
    return found[0] if len(found) == 1 else None


def is_called(row: Row, name: str) -> bool:
    methods = [f"{r.sampler}+{r.loss}" for r in row.records[:1]]
    names = [row.label, row.sampler, in_print(row.sampler), *methods]
    return name.lower() in map(str.lower, names)


def paper_table(sections: Sequence[Section], ours: str | None = None) -> Table:
    """A block for the references, and one for each model. `ours` is the row that it is about."""
    lines: list[list[Content]] = []
    rules: list[int] = []
    subjects: dict[str | None, None] = {}
    sections, about_references = with_one_best_reference(sections)
    notes: dict[str, None] = dict.fromkeys(about_references)
    models = list(dict.fromkeys(model for section in sections for model in section.by_model()))
    for model in ["", *models]:
        blocks = [
            _names(s.by_model().get(model, []) if model else [r for r in s.rows if not r.sampler])
            for s in sections
        ]
        columns = [_Column(b, m) for b, s in zip(blocks, sections, strict=True) for m in s.metrics]
        named = {name: row for block in blocks for name, row in block.items()}
        subject = _ours(named, ours) if model else None
        rules += [len(lines)] * bool(lines and named)
        order = sorted(named, key=lambda n: (n == subject, named[n].model in _FITTED))
        for index, name in enumerate(order):
            unequal = any(tuning_remark(b[name], [*b.values()]) for b in blocks if name in b)
            notes |= {"† Not tuned like the other rows.": None} if unequal else {}
            lead = [in_print(model) * (index == 0)] * (len(models) > 1)
            lines.append([*lead, name + " †" * unequal, *(c.entry(name, subject) for c in columns)])
        if model and len(named) > 1:
            rules.append(len(lines))
            subjects[subject] = None
            lead = [""] * (len(models) > 1)
            lines.append([*lead, _IMPROVEMENT, *(c.improvement(subject) for c in columns)])

    has_references = any(not row.sampler for section in sections for row in section.rows)
    header = [*["Model"] * (len(models) > 1), "Method"]
    groups = [""] * len(header) + [
        _dataset(section, sections) for section in sections for _ in section.metrics
    ]
    return Table(
        _caption(sections, models),
        header + [in_print(metric) for section in sections for metric in section.metrics],
        lines,
        [*[_legend(list(subjects), has_references)] * bool(subjects), *notes],
        text_columns=len(header),
        groups=groups,
        rules=rules,
        anchor="-".join(re.findall(r"[a-z0-9]+", " ".join(s.name for s in sections).lower())),
    )


def _dataset(section: Section, sections: Sequence[Section]) -> str:
    twice = sum(other.name == section.name for other in sections) > 1
    return in_print(section.name) + (f" ({section.data.id})" if twice and section.data else "")


def _caption(sections: Sequence[Section], models: Sequence[str]) -> str:
    rows = [row for section in sections for row in section.rows if row.sampler and not row.problem]
    counts = sorted({len(row.records) for row in rows}) or [1]
    runs = " to ".join(map(str, sorted({counts[0], counts[-1]})))
    means = f", as the mean of {runs} runs" if counts[-1] > 1 else ", from single runs"
    backbone = f" with {in_print(models[0])}" if len(models) == 1 else ""
    return f"Test scores{backbone} in percent{means}."


def _legend(subjects: Sequence[str | None], has_references: bool) -> str:
    who = subjects[0] if len(subjects) == 1 else None
    gain = f"{who} over the best other one" if who else "the best over the second"
    if len(subjects) > 1 and any(subjects):
        gain = " or ".join(filter(None, subjects)) + f" over the best other one, or else {gain}"
    return "The first block uses no negatives, and is not ranked. " * has_references + (
        "Among a model's methods, the best is in bold and the second underlined. A star marks a "
        f"lead over each of the others with p < 0.05 in a paired test. {_IMPROVEMENT} is the "
        f"relative gain of {gain}."
    )
