"""The page of `negbench report`."""

from collections.abc import Sequence

from negbench.reporting.advice import recommendations
from negbench.reporting.charts import USUAL_FIGURES, charts
from negbench.reporting.differences import differences_table
from negbench.reporting.paper_table import paper_table
from negbench.reporting.render.page import Chart, Page, Table
from negbench.reporting.rows import Section
from negbench.reporting.tables import results_table


def report_page(
    sections: Sequence[Section], against: str | None = None, ours: str | None = None
) -> Page:
    blocks: list[Table | Chart | str] = []
    if in_a_paper := any(section.only for section in sections):
        blocks.append(paper_table(sections, ours))
    for section in sections:
        table = differences_table(section, against) if against else None
        blocks += [] if in_a_paper else [results_table(section)]
        blocks += [table] if table else []
        blocks += charts([section], USUAL_FIGURES)
    return Page("", blocks, list(recommendations(sections)))
