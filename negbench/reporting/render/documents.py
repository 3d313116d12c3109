"""A page as Markdown, LaTeX or HTML. Users' text stays text in each."""

import base64
import html
import re
from collections.abc import Iterator, Mapping

from negbench.core.progress import printable
from negbench.reporting.render.page import Chart, Content, Page, Ranked, Table, text_of


def _marked(entry: Content, escaped: str, best: str, second: str) -> str:
    return (best, second)[entry.place - 1] % escaped if isinstance(entry, Ranked) else escaped


def markdown(page: Page, images: Mapping[str, str] | None = None) -> str:
    """`images` gives the file of each chart, by its title. Other charts are left out."""
    parts = [f"## {_md(page.title)}"] if page.title else []
    for block in page.blocks:
        if isinstance(block, Table):
            rule = ["---:" if block.is_numeric(i) else "---" for i in range(len(block.header))]
            lines = [map(_md, block.header), rule, *(map(_md, row) for row in block.rows)]
            grid = "\n".join(f"| {' | '.join(entries)} |" for entries in lines)
            parts += [f"### {_md(block.title)}", grid, *map(_md, block.notes)]
        elif isinstance(block, str):
            parts.append(_md(block))
        elif images:
            parts.append(f"![{_md(block.title)}]({images[block.title]})")
    return "\n\n".join(parts) + "\n"


# Markup, what starts a list, and what would turn an address into a link.
_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|&~$#]|\b_|_\b|^[-+](?= |-)|:(?=//)|(?<=www)\.|(?<=^\d)[.)](?= )", re.IGNORECASE
)


def _md(entry: Content) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", printable(text_of(entry)).strip())
    return _marked(entry, escaped, "**%s**", "_%s_")


_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # a row must not start with [ or *
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "†": r"\dag{}",
    }
)


def latex(page: Page) -> str:
    parts = [r"% Needs \usepackage{booktabs,graphicx}.", *filter(None, [_tex(page.title)])]
    for block in page.blocks:
        if isinstance(block, Table):
            parts.append("\n".join(_latex_table(block)))
        elif isinstance(block, str):
            parts.append(_tex(block))
    return "\n\n".join(parts) + "\n"


def _latex_table(table: Table) -> Iterator[str]:
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header)))
    yield rf"\begin{{table}}[htbp]\centering\caption{{{_tex(table.title)}}}\smallskip"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{columns}}}\toprule"
    yield " & ".join(map(_tex, table.header)) + r" \\ \midrule"
    for row in table.rows:
        yield " & ".join(map(_tex, row)) + r" \\"
    yield r"\bottomrule\end{tabular}}"
    for note in table.notes:
        yield rf"\par{{\footnotesize\raggedright {_tex(note)}\par}}"
    yield r"\end{table}"


def _tex(entry: Content) -> str:
    escaped = printable(text_of(entry)).translate(_LATEX).replace("--", "-{}-")
    return _marked(entry, escaped, r"\textbf{%s}", r"\underline{%s}")


_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #ddd; text-align: left }
.number { text-align: right; white-space: nowrap }
.note { color: #555; font-size: .85rem; margin: .2rem 0 }
img { width: 37rem; max-width: 100%; margin-top: 1rem; vertical-align: top }
"""


def web_page(page: Page) -> str:
    """One file that loads nothing else."""
    from negbench.reporting.render.drawing import svg

    title = _html(page.title or "negbench report")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
    ]
    for block in page.blocks:
        if isinstance(block, Table):
            parts += _html_table(block)
        elif isinstance(block, Chart):
            image = base64.b64encode(svg(block)).decode()
            parts.append(
                f'<img alt="{_html(block.title)}" src="data:image/svg+xml;base64,{image}">'
            )
        else:
            parts.append(f"<p>{_html(block)}</p>")
    return "\n".join(parts) + "\n</html>\n"


def _html_table(table: Table) -> Iterator[str]:
    yield f"<h2>{_html(table.title)}</h2><div><table>"
    for tag, row in [("th", table.header), *(("td", row) for row in table.rows)]:
        classes = (' class="number"' * table.is_numeric(i) for i in range(len(row)))
        tags = (f"<{tag}{c}>{_html(entry)}</{tag}>" for c, entry in zip(classes, row, strict=True))
        yield f"<tr>{''.join(tags)}</tr>"
    yield "</table></div>"
    yield from (f'<p class="note">{_html(note)}</p>' for note in table.notes)


def _html(entry: Content) -> str:
    return _marked(entry, html.escape(printable(text_of(entry))), "<b>%s</b>", "<u>%s</u>")
