"""The decision of `compare`, for tables that have several models or datasets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from negbench.reporting.choice import FEWEST_USERS, RULE
from negbench.reporting.render.page import Content, Table
from negbench.reporting.render.titles import short
from negbench.reporting.rows import TIMES, Row, Section
from negbench.reporting.standings import Standings
from negbench.reporting.tables import names_of, shown


def standings_of(sections: Sequence[Section]) -> Iterator[Standings]:
    """Of each model that has rows to choose among, with the references."""
    for section in sections:
        for model in section.by_model():
            rows = [row for row in section.rows if row.model == model or not row.sampler]
            own = Standings(replace(section, rows=rows))
            if own.metric not in TIMES and sum(bool(row.sampler) for row in own.measured) > 1:
                yield own


def recommendations(sections: Sequence[Section]) -> Iterator[str]:
    for each in standings_of(sections):
        subject = f"For {each.model} on {each.section.name}, by {each.metric}:"
        yield " ".join([subject, *each.decision()])


def choices_table(standings: Sequence[Standings]) -> Table:
    lines: list[list[Content]] = []
    notes = {f"The choice is {RULE}. Its score and the last column are from the test.": None}

    def scored(row: Row, metric: str) -> str:
        estimate = row.estimate(metric)
        return f"{short(row.label)} ({shown(estimate and replace(estimate, std=None), metric)})"

    for each in standings:
        line = [each.section.name, each.model, "no recommendation", "", ""]
        if each.is_decided:
            choice, sampled = each.choice, each.sampled_choice
            rivals = each.rivals(choice, "does not hold", "no gain", "undecided")
            line[2:] = [
                scored(choice, each.metric) + " †" * each.is_unequal,
                scored(sampled, each.metric) if sampled and sampled is not choice else "",
                names_of(rivals, most=4) if rivals else "",
            ]
            notes |= {"† The rows were not tuned alike.": None} if each.is_unequal else {}
        else:
            notes[f"A test of under {FEWEST_USERS} users gets no recommendation."] = None
        lines.append([*line])
    header = ["Dataset", "Model", "Use", "With negatives", "Not shown to be behind it"]
    kept = [place for place in range(len(header)) if any(line[place] for line in lines)]
    rows = [[line[place] for place in kept] for line in lines]
    return Table("What to use", [header[place] for place in kept], rows, list(notes))
