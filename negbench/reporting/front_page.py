"""The parts of the two READMEs that come from the shipped results.

A part stands between `<!-- NAME ARGUMENTS -->` and `<!-- end -->`, and the method NAME writes it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from negbench.reporting.advice import standings_of
from negbench.reporting.charts import charts, in_panels
from negbench.reporting.overview import columns_of, overview
from negbench.reporting.render.documents import Markup, markdown
from negbench.reporting.render.page import Chart, Content, Page, Table
from negbench.reporting.rows import NOT_MEASURED, Row, Section, grouped
from negbench.reporting.standings import Standings
from negbench.reporting.tables import listed, scale_of, unit_of
from negbench.reporting.verdicts import CAVEATS, VERDICTS, Judgement

Blocks = Iterator[Table | str]
_PART = re.compile(r"(<!-- (\w+)([^>]*) -->\n).*?(<!-- end -->)", re.DOTALL)
_TASKS = {"recommend": "Recommendation", "next-item": "Next item", "link": "Links"}
_TASKS["node"] = "Contrastive"


@dataclass(frozen=True)
class Result:
    """What one study's page shows."""

    sections: Sequence[Section]
    judgements: Sequence[Judgement]


@dataclass(frozen=True)
class FrontPage:
    results: Mapping[str, Result]  # by the page's folder under tables/
    without_page: Sequence[str]
    root: str = ""  # the way from the README to tables/

    def filled(self, text: str) -> str:
        def part(found: re.Match[str]) -> str:
            blocks = list(getattr(self, found[2])(*found[3].split()))
            return f"{found[1]}\n{markdown(Page('', blocks))}\n{found[4]}"

        return _PART.sub(part, text)

    def _link(self, text: str, folder: str) -> str:
        return f"[{text}]({self.root}{folder}/table.md)"

    def use(self, *folders: str) -> Blocks:
        """The tool's choice on each dataset of these studies."""
        lines: list[list[Content]] = []
        unbeaten: list[tuple[str, str]] = []
        for folder in (folder for folder in folders if folder in self.results):
            every = [s for s in standings_of(self.results[folder].sections) if s.is_decided]
            for alike in grouped(every, lambda each: each.model):
                task = _TASKS[alike[0].choice.records[0].data.task]
                second = [(s, s.sampled_choice) for s in alike if not s.choice.sampler]
                cells = _choices([(each, each.choice) for each in alike]), _choices(second)
                lines.append(
                    [*map(Markup, [self._link(task, folder), f"`{alike[0].model}`", *cells])]
                )
            for own in grouped(every, lambda each: each.section.name):
                if all(not each.measured[0].sampler for each in own):
                    unbeaten.append((f"`{own[0].measured[0].label}`", own[0].section.name))
        yield Table("", ["Task", "Model", "Use", "If it must be that model"], lines)
        if unbeaten:
            text = f"No sampled row scores as high on the test as {_by_name(unbeaten)}."
            yield Markup(f"{text} Such a reference needs no negatives.")
        if missing := [folder for folder in folders if folder not in self.results]:
            yield Markup(f"There is no advice from {listed(missing)}, which has no shipped runs.")

    def figure(self, folder: str) -> Chart:
        """Quality against time with the first model, on the first dataset and the fullest other."""
        every = list(standings_of(self.results[folder].sections))
        own = [each for each in every if each.model == every[0].model]
        fullest = sorted(own[1:], key=lambda each: -len(each.measured))
        return in_panels(charts([each.section for each in [own[0], *fullest[:1]]], ["cost"]))[0]

    def leaderboard(self, folder: str, *rows: str) -> Blocks:
        """Given `rows`, it has the first model alone: those, the choices and the best two."""
        sections = self.results[folder].sections
        if rows:
            model, kept = next(iter(sections[0].by_model())), set(rows)
            for each in (each for each in standings_of(sections) if each.model == model):
                best = [row for row in each.measured if row.sampler][:2]
                kept |= {row.label for row in [*best, each.choice, each.sampled_choice] if row}
            sections = [
                replace(
                    s,
                    rows=[
                        r for r in s.rows if r.label in kept and (r.model == model or not r.sampler)
                    ],
                )
                for s in sections
            ]
        table = overview(sections, brief=True)
        references = {row.label for section in sections for row in section.rows if not row.sampler}
        lines = [
            [Markup(f"`{label}`" + " (no negatives)" * (label in references)), *entries]
            for label, *entries in table.rows
        ]
        yield replace(
            table, title="", rows=lines, notes=[" ".join(table.notes)] * bool(table.notes)
        )

    def claims(self, *prefixes: str) -> Blocks:
        """A line for each: its figures where it was first measured, and the other verdicts."""
        lines: list[list[Content]] = []
        marks: set[str] = set()
        for folder, alike in self._claims(prefixes):
            first, *others = alike
            marks |= {mark for each in alike for mark in each.marks}
            source = folder.split("/", 1)[1].replace("/paper", ", paper's settings")
            source = re.sub(r"^(table|figure)(?=\d)", lambda m: f"{m[0].title()} ", source)
            lines.append(
                [
                    Markup(f"{first.claim} ({self._link(source, folder)})"),
                    f"{first.dataset}, {first.model}",
                    *_leads(first),
                    Markup(" ".join([_strong(first.verdict), *first.marks])),
                    Markup(_elsewhere(first, others)),
                ]
            )
        if not lines:
            yield "None of its studies has shipped runs."
            return
        header = ["Claim", "On", "Paper's lead", "Ours", "Verdict", "Elsewhere"]
        kept = [place for place in range(len(header)) if any(line[place] for line in lines)]
        rows = [[line[place] for place in kept] for line in lines]
        notes = [" ".join(CAVEATS[mark] for mark in sorted(marks))] * bool(marks)
        yield Table("", [header[place] for place in kept], rows, notes)

    def _claims(self, prefixes: Sequence[str]) -> Iterator[tuple[str, list[Judgement]]]:
        """A prefix is a folder, or ends in / and stands for all under it."""
        for folder, result in self.results.items():
            if any(folder == p or (p.endswith("/") and folder.startswith(p)) for p in prefixes):
                for alike in grouped(result.judgements, lambda each: each.claim):
                    yield folder, [j for j in alike if j.verdict != NOT_MEASURED] or alike[:1]

    def tally(self) -> Blocks:
        every = [each for result in self.results.values() for each in result.judgements]
        counts = Counter(each.verdict for each in every)
        measured, undecided = len(every) - counts[NOT_MEASURED], counts["undecided"]
        decided = listed([f"{counts[v]} `{v}`" for v in reversed(VERDICTS) if v != "undecided"])
        text = (
            f"Counting each dataset and model, **{measured - undecided} of {measured} verdicts "
            f"are decided**: {decided}."
        )
        needs = Counter(_need(each) for each in every if each.verdict == "undecided")
        if needs:
            which = listed(
                [
                    f"{count if len(needs) > 1 else 'all'} {need}"
                    for need, count in needs.most_common()
                ]
            )
            text += f" Of the {undecided} undecided, {which}."
        yield Markup(
            text + f" Another {counts[NOT_MEASURED]} are not measured." * (measured < len(every))
        )

    def blanks(self) -> Blocks:
        by_reason: dict[str, list[str]] = {}
        for folder, result in self.results.items():
            columns = list(columns_of(result.sections))
            rows = [(column, row) for column in columns for row in column.blanks() if row.blank]
            for alike in grouped(rows, lambda pair: pair[1].missing):
                whole = [c.place for c, _ in alike if c.is_empty]
                cells = len({id(row) for column, row in alike if not column.is_empty})
                what = [
                    *dict.fromkeys(whole),
                    *[f"{cells} {'other ' * bool(whole)}cell{'s' * (cells > 1)}"] * bool(cells),
                ]
                reason = str(alike[0][1].missing).removeprefix(f"{NOT_MEASURED}: ").rstrip(".")
                by_reason.setdefault(reason, []).append(
                    f"{listed(what, 4)} in {self._link(folder, folder)}"
                )
        lines = [f"- {why[0].upper()}{why[1:]}: {'; '.join(at)}." for why, at in by_reason.items()]
        if self.without_page:
            files = ", ".join(
                f"[{name}]({self.root}{name}/study.yaml)" for name in self.without_page
            )
            lines.append(f"- Not run: {files}.")
        yield Markup("\n".join(lines) or "Every cell is measured.")


def _choices(picks: Iterable[tuple[Standings, Row | None]]) -> str:
    return _by_name([(_method(row), each.section.name) for each, row in picks if row])


def _method(row: Row) -> str:
    """As `--sampler` or `--model` takes it, and as its table has it."""
    name = row.records[0].sampler or row.model
    if row.label.lower().startswith(name):
        return f"`{row.label.lower()}`"
    is_static = row.records[0].config.flat().get("sampler.refresh") == "never"
    return f"`{name}` ({row.label}{', never redrawn' * is_static})"


def _by_name(pairs: Sequence[tuple[str, str]]) -> str:
    """From pairs of a method and a dataset."""
    groups = grouped(pairs, lambda pair: pair[0])
    return "; ".join(f"{each[0][0]} on {listed([at for _, at in each])}" for each in groups)


def _signed(metric: str, *values: float) -> list[str]:
    scaled = [scale_of(metric) * value for value in values]
    digits = 2 if max(map(abs, scaled)) < 10 and len(values) > 1 else 1
    return [f"{value:+.{digits}f}".replace("-", "\N{MINUS SIGN}") for value in scaled]


def _leads(judgement: Judgement) -> tuple[str, str]:
    """The paper's, and ours with its interval."""
    contest, metric, published = judgement.deciding, judgement.metric, judgement.published_lead
    unit = unit_of(metric)
    theirs = "" if published is None else _signed(metric, published)[0] + unit
    if not contest.difference:
        return theirs, ""
    lead, *ends = _signed(metric, contest.difference.mean, *contest.interval or ())
    interval = f" ({', '.join(ends)})" * bool(ends)
    return theirs, lead + unit + interval + f" over {contest.rival}" * (len(judgement.contests) > 1)


def _strong(verdict: str) -> str:
    return verdict if verdict in ("undecided", NOT_MEASURED) else f"**{verdict}**"


def _elsewhere(first: Judgement, others: Sequence[Judgement]) -> str:
    def place(other: Judgement) -> str:
        model = [other.model] * (other.model != first.model)
        where = "/".join([*[other.dataset] * (other.dataset != first.dataset), *model])
        return " ".join([where, *other.marks])

    found = {v: [place(each) for each in others if each.verdict == v] for v in VERDICTS}
    return "; ".join(f"{_strong(v)} on {listed(at, 3)}" for v, at in found.items() if at)


def _need(undecided: Judgement) -> str:
    """What it would take to decide it."""
    if any(contest.difference is None for contest in undecided.contests):
        return "lack a rival"
    if undecided.to_settle() == "more test users":
        return "would need more test users than their dataset has"
    return "would need more runs than were fixed beforehand"
