"""The page of `negbench report`."""

from collections.abc import Sequence

from negbench.reporting.advice import recommendations
from negbench.reporting.charts import USUAL_FIGURES, charts
from negbench.reporting.differences import differences_table
from negbench.reporting.render.page import Chart, Page, Table
from negbench.reporting.rows import Section
from negbench.reporting.tables import results_table


def report_page(sections: Sequence[Section], against: str | None = None) -> Page:
    blocks: list[Table | Chart | str] = []
    for section in sections:
        table = differences_table(section, against) if against else None
        blocks += [results_table(section), *([table] if table else [])]
        blocks += charts([section], USUAL_FIGURES)
    blocks += [advice for section in sections for advice in recommendations(section)]
    return Page("", blocks)
