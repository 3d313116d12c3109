"""What `compare` shows: the methods in order, a verdict on each, and the decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from negbench.core.progress import duration
from negbench.reporting.choice import FEWEST_USERS, chosen, too_few_users, validated_best
from negbench.reporting.render.page import Content, Table
from negbench.reporting.render.titles import short
from negbench.reporting.rows import Row, Section
from negbench.reporting.statistics import compare, interval_of
from negbench.reporting.tables import (
    about_times,
    names_of,
    remarks,
    shown,
    signed,
    title_of,
    tuning_remark,
)
from negbench.reporting.verdicts import Contest, margin_of


@dataclass(frozen=True)
class Standings:
    section: Section  # of one model
    named: Sequence[str] = ()  # the labels that the user asked about

    @property
    def metric(self) -> str:
        return next(iter(self.section.metrics), "")

    @cached_property
    def measured(self) -> list[Row]:
        """The best on the test first."""
        rows = (row for row in self.section.rows if row.values(self.metric))
        return sorted(rows, key=lambda row: -self.mean(row))

    @property
    def ordered(self) -> list[Row]:
        return [*self.measured, *(row for row in self.section.rows if not row.values(self.metric))]

    def mean(self, row: Row, part: str = "test") -> float:
        return fmean(row.values(self.metric, part))

    @property
    def is_decided(self) -> bool:
        users = self.section.test_users
        return users is None or users >= FEWEST_USERS

    @cached_property
    def choice(self) -> Row:
        return (chosen if self.is_decided else validated_best)(self.measured, self.metric)

    @cached_property
    def sampled_choice(self) -> Row | None:
        """For those who need the model, where a reference is the choice."""
        if self.choice.sampler:
            return self.choice
        rows = [row for row in self.measured if row.sampler]
        return chosen(rows, self.metric) if rows else None

    @property
    def model(self) -> str:
        return next(iter(self.section.by_model()), "")

    @property
    def is_unequal(self) -> bool:
        rows = [row for row in self.measured if row.sampler]
        return any(tuning_remark(row, rows) for row in rows)

    def _serious(self, row: Row) -> list[Row]:
        """All but a floor that is behind `row`: with no run of its own, it has no interval."""
        return [r for r in self.measured if r.records[0].id or self.mean(r) >= self.mean(row)]

    def rivals(self, row: Row, *verdicts: str) -> list[Row]:
        """Those against which the claim that `row` is better gets one of these verdicts."""
        contests = ((rival, self.contest(row, rival)) for rival in self._serious(row))
        return [rival for rival, contest in contests if contest and contest.verdict in verdicts]

    @cached_property
    def subject(self) -> Row:
        """The row that the verdicts are about."""
        own = (row for label in self.named for row in self.measured if row.label == label)
        return next(own, self.choice)

    def contest(self, row: Row, rival: Row) -> Contest | None:
        difference = compare(row, rival, self.metric) if row is not rival else None
        margin = margin_of(rival, self.metric) if difference else None
        return Contest(rival.label, difference, margin) if difference else None

    def lines(self) -> Iterator[dict[str, Any]]:
        """In fractions and seconds."""
        for row in self.ordered:
            contest, estimate = self.contest(self.subject, row), row.estimate(self.metric)
            low, high = interval_of(row, self.metric) or (None, None)
            lead_low, lead_high = (contest and contest.interval) or (None, None)
            yield {
                "dataset": self.section.name,
                "model": row.model,
                "method": row.label,
                "source": row.source,
                "metric": self.metric,
                "mean": estimate and estimate.mean,
                "low": low,
                "high": high,
                "seconds": row.mean(lambda record: record.seconds.get("train")),
                "trials": row.tuning.trials if row.tuning else 0,
                "verdict": contest and contest.verdict,
                "recommended": row is self.choice and self.is_decided,
                "against": contest and self.subject.label,
                "lead": contest and contest.difference and contest.difference.mean,
                "lead_low": lead_low,
                "lead_high": lead_high,
                "valid": self.mean(row, "valid") if estimate else None,
                "runs": len(row.records),
                "ids": " ".join(record.id for record in row.records if row.source == "trained"),
                "notes": "; ".join(remarks(row, self.section)),
                "for_model": self.model,
            }

    def table(self, notes: Sequence[str]) -> Table:
        metric, subject = self.metric, short(self.subject.label)
        lines: list[list[Content]] = []
        numbers: dict[str, int] = {}
        for row, line in zip(self.ordered, self.lines(), strict=True):
            marks = [numbers.setdefault(n, len(numbers) + 1) for n in remarks(row, self.section)]
            label = short(row.label)
            lead = signed(metric, line["lead"])
            if line["lead_high"] is not None:
                lead += f" ± {100 * (line['lead_high'] - line['lead']):.2f}"
            lines.append(
                [
                    label + f" [{', '.join(map(str, sorted(marks)))}]" * bool(marks),
                    line["source"],
                    line["verdict"] or "",
                    lead if line["verdict"] else "",
                    shown(row.estimate(metric), metric),
                    "-" if line["valid"] is None else f"{100 * line['valid']:.2f}",
                    str(line["trials"] or ""),
                    "" if line["seconds"] is None else f"{line['seconds']:.1f}",
                ]
            )
        header = ["Method", "Source", "Verdict", "Lead", metric, "Valid", "Trials", "Train s"]
        legend = (
            f"Verdict is on the claim that {subject} beats the row. Lead is its gain, with a 95% "
            "interval; a score has its standard deviation over the runs."
        )
        if references := [row for row in self.ordered if not row.sampler]:
            legend += f" Without negatives, for reference: {names_of(references)}."
        if len(trials := {line[-2] for line in lines} - {""}) == 1:  # which saves a column
            legend += f" Tuning trials for each: {trials.pop()}."
            header, lines = [*header[:-2], header[-1]], [[*each[:-2], each[-1]] for each in lines]
        notes = [legend, *(f"[{n}] {remark}" for remark, n in numbers.items()), *notes]
        title = " on ".join([*self.section.by_model(), title_of(self.section)])
        return Table(title, header, lines, [*notes, *about_times(self.measured)], text_columns=3)

    def decision(self) -> Iterator[str]:
        yield from (self._place(row) for row in self.measured if row.label in self.named)
        choice, data = self.choice, self.section.data
        if not self.is_decided:
            assert data and self.section.test_users is not None
            warning = too_few_users(data, self.section.test_users)
            yield f"No recommendation. {warning} {self._name(choice)} validated best."
            return
        best = validated_best(self.measured, self.metric)
        why = "It validated best"
        if choice is not best:
            why = (
                f"It is the cheapest within a standard error of {best.label}, which validated best"
            )
        low_high = interval_of(choice, self.metric)
        span = " (95%: {:.2f} to {:.2f})".format(*(100 * x for x in low_high)) if low_high else ""
        cost = ""
        if seconds := choice.values("seconds"):
            cost = f" It trains in {duration(fmean(seconds))} on {choice.records[0].machine}."
        yield (
            f"Use {self._name(choice)}. {why}, and its test {self.metric} is "
            f"{100 * self.mean(choice):.2f}{span}.{cost}"
        )
        if len(self.measured) > 1:
            yield f"How sure: it {self._record(choice)}"
        yield from self._about_references()

    def _name(self, row: Row) -> str:
        return f"{row.model} with {row.label}" if row.sampler else row.label

    def _place(self, row: Row) -> str:
        place = next(n for n, other in enumerate(self.measured, 1) if other is row)
        scores = f"{row.label} scores {100 * self.mean(row):.2f}"
        return f"{scores}, which is place {place} of {len(self.measured)}. It {self._record(row)}"

    def _record(self, row: Row) -> str:
        """Against all the others."""
        contests = (self.contest(row, rival) for rival in self.measured)
        if not any(contest and contest.interval for contest in contests):
            return "cannot be told from any other, as these runs give no interval. Add --seeds."
        parts = []
        for verdicts, words in (
            (["does not hold"], "is behind"),
            (["no gain", "undecided"], "cannot be told from"),
            (["holds"], "is ahead of"),
        ):
            if rivals := self.rivals(row, *verdicts):
                parts.append(f"{words} {names_of(rivals, most=5)}")
        rows = [each for each in self.measured if each.sampler]
        caveat = " The rows were not tuned alike, which may decide this." * self.is_unequal
        sizes = {each.records[0].config.flat().get("model.dim") for each in rows}
        caveat += " They differ in model.dim, which may decide this." * (len(sizes) > 1)
        return f"{'; '.join(parts)}.{caveat}"

    def _about_references(self) -> Iterator[str]:
        samplers = [row for row in self.measured if row.sampler]

        def is_beaten(reference: Row) -> bool:
            contests = (self.contest(row, reference) for row in samplers)
            return any(contest and contest.verdict == "holds" for contest in contests)

        serious = self._serious(samplers[0]) if samplers else []
        unbeaten = [row for row in serious if not row.sampler and not is_beaten(row)]
        said = []
        if unbeaten:
            names, need = names_of(unbeaten, joint="or"), "needs" if len(unbeaten) == 1 else "need"
            text = f"No sampler beats {names}, which {need} no negatives, by more than the noise."
            said.append(text)
        if (second := self.sampled_choice) and second is not self.choice:
            score = f"{100 * self.mean(second):.2f}"
            said.append(
                f"If you need {self.model}, take {second.label} ({score}), chosen in the same way."
            )
        yield from [" ".join(said)] * bool(said)
