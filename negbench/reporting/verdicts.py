"""A verdict on each claim of a study. docs/studies.md gives the rules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from negbench.reporting.claims import Claim
from negbench.reporting.render.page import Table
from negbench.reporting.rows import NOT_MEASURED, OF_CURVES, TIMES, UNITS, Row, Section
from negbench.reporting.statistics import Difference, compare
from negbench.reporting.tables import is_cut_off, signed, tuning_remark, unit_of

# From the least kind to a claim. Its verdict is the least kind of those against its rivals.
VERDICTS = ("does not hold", "no gain", "undecided", "holds")
MOST_RUNS = 1000
CAVEATS = {
    "†": "† The rows were not tuned alike.",
    "‡": "‡ The limit on epochs ended half or more of one row's runs, perhaps while they improved.",
}


def margin_of(rival: Row, metric: str) -> float:
    """A lead below this is no gain."""
    data = rival.records[0].data
    if metric not in UNITS and data.task in ("link", "node"):
        return 0.02 if data.task == "link" else 0.01
    if (data.dataset, metric.partition("@")[0]) == ("movielens", "recall"):
        return 0.005
    return 0.03 * fmean(rival.values(metric))


@dataclass(frozen=True)
class Contest:
    """A claim's row against one rival."""

    rival: str
    difference: Difference | None = None  # None if either was not measured
    margin: float | None = None
    published_lead: float | None = None
    tuned_alike: bool = True
    cut_off: bool = False  # the limit on epochs ended most runs of one of the two

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.difference.interval if self.difference else None

    @property
    def verdict(self) -> str:
        if self.interval is None or self.margin is None:
            return "undecided"
        low, high = self.interval
        if low > 0:
            return "holds"
        if high < 0:
            return "does not hold"
        return "no gain" if high < self.margin else "undecided"

    def with_runs(self, runs: int) -> "Contest":
        return replace(self, difference=self.difference and self.difference.with_runs(runs))


def _deciding(contests: Sequence[Contest]) -> Contest:
    return min(
        contests,
        key=lambda c: (VERDICTS.index(c.verdict), c.difference.mean if c.difference else math.inf),
    )


@dataclass(frozen=True)
class Judgement:
    """One claim on one dataset and model."""

    claim: str
    dataset: str
    model: str
    metric: str
    contests: Sequence[Contest]

    @property
    def deciding(self) -> Contest:
        return _deciding(self.contests)

    @property
    def verdict(self) -> str:
        measured = any(contest.difference for contest in self.contests)
        return self.deciding.verdict if measured else NOT_MEASURED

    @property
    def marks(self) -> list[str]:
        """Keys of `CAVEATS`."""
        unequal = not all(contest.tuned_alike for contest in self.contests)
        return ["†"] * unequal + ["‡"] * self.deciding.cut_off

    @property
    def published_lead(self) -> float | None:
        """Over the paper's best rival, which need not be ours."""
        leads = (c.published_lead for c in self.contests if c.published_lead is not None)
        return min(leads, default=None)

    @property
    def size(self) -> str | None:
        if self.published_lead is None or self.deciding.interval is None:
            return None
        low, high = self.deciding.interval
        if high < self.published_lead:
            return "smaller"
        return "larger" if low > self.published_lead else "as published"

    def to_settle(self) -> str:
        """The runs in all that would give a verdict, if the leads and spreads stayed."""
        difference = self.deciding.difference
        if self.deciding.verdict != "undecided" or not difference or not difference.interval:
            return ""
        unit = "splits" if "splits" in difference.sources else "seeds"
        for runs in range(difference.runs + 1, MOST_RUNS + 1):
            if _deciding([c.with_runs(runs) for c in self.contests]).verdict != "undecided":
                return f"{runs} {unit}"
        if any(contest.interval is None for contest in self.contests):
            return "every rival measured"
        return "more test users" if "users" in difference.sources else f"over {MOST_RUNS:,} {unit}"

    def flat(self) -> dict[str, Any]:
        """A line of verdicts.csv, in fractions or the metric's unit."""
        contest = self.deciding
        low, high = contest.interval or (None, None)
        flat = {
            "claim": self.claim,
            "dataset": self.dataset,
            "model": self.model,
            "metric": self.metric,
            "lead": contest.difference and contest.difference.mean,
            "low": low,
            "high": high,
            "margin": contest.margin,
            "verdict": self.verdict,
            "published_lead": self.published_lead,
            "size": self.size,
        }
        return {k: round(v, 6) if isinstance(v, float) else v for k, v in flat.items()}


def judge(claims: Sequence[Claim], sections: Sequence[Section]) -> list[Judgement]:
    judgements = []
    for claim in claims:
        for section in (section for section in sections if claim.dataset in (None, section.name)):
            metric = claim.metric or next(iter(section.metrics), "")
            judgements += [
                Judgement(claim.text, section.name, row.model, metric, contests)
                for row in section.rows
                if row.label == claim.better and claim.model in (None, row.model)
                if (contests := list(_contests(claim, section, row, metric)))
            ]
    return judgements


def _contests(claim: Claim, section: Section, row: Row, metric: str) -> Iterator[Contest]:
    model = claim.than_model or row.model
    peers = [peer for peer in section.rows if peer.model == model and peer is not row]
    # A reference has no model to share, so it may meet any row.
    named = {other.label: other for other in section.rows if not other.sampler or not row.sampler}
    named |= {peer.label: peer for peer in peers}
    for label in claim.rivals or [peer.label for peer in peers]:
        contest = Contest(f"{model} + {label}" if claim.than_model else label)
        rival = named.get(label)
        # Published figures are of the table's own metric.
        if rival and row.published and rival.published and section.metrics[:1] == [metric]:
            lead = row.published.mean - rival.published.mean
            contest = replace(contest, published_lead=-lead if metric in TIMES else lead)
        if rival and (difference := compare(row, rival, metric)):
            alike = not any(tuning_remark(each, [row, rival]) for each in (row, rival))
            margin = margin_of(rival, metric)
            cut = metric not in (*TIMES, *OF_CURVES) and any(
                fmean(map(is_cut_off, each.records)) >= 0.5 for each in (row, rival)
            )
            contest = replace(
                contest, difference=difference, margin=margin, tuned_alike=alike, cut_off=cut
            )
        yield contest


def claims_table(judgements: Sequence[Judgement]) -> Table:
    """A line for each judgement, showing the rival that decides it."""
    lines = []
    notes: dict[str, bool] = {}
    for judgement in judgements:
        contest, metric, verdict = judgement.deciding, judgement.metric, judgement.verdict
        verdict = " ".join([verdict, *judgement.marks])
        notes |= {CAVEATS[mark]: True for mark in judgement.marks}
        if (lead := contest.difference) and lead.unknown:
            notes[lead.unknown] = True
        lines.append(
            {
                "Claim": judgement.claim,
                "Dataset": judgement.dataset,
                "Model": judgement.model,
                "Verdict": verdict,
                "Against": contest.rival,
                "Lead": signed(metric, lead.mean) + unit_of(metric) if lead else NOT_MEASURED,
                "95% interval": signed(metric, *contest.interval or ()),
                "Margin": signed(metric, contest.margin).lstrip("+"),
                "Paper's lead": signed(metric, judgement.published_lead),
                "Size": judgement.size or "-",
                "To settle": judgement.to_settle() or "-",
            }
        )
    always = list(lines[0])[:7]
    header = [key for key in lines[0] if key in always or any(line[key] != "-" for line in lines)]
    rows = [[line[key] for key in header] for line in lines]
    return Table("Claims", header, rows, list(notes), text_columns=5)
