"""A page as Markdown, LaTeX or HTML. Users' text stays text in each."""

import base64
import html
import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from negbench.core.progress import printable
from negbench.reporting.render.page import Chart, Command, Content, Page, Ranked, Table, text_of


def _marked(entry: Content, escaped: str, best: str, second: str, star: str) -> str:
    if not isinstance(entry, Ranked):
        return escaped
    return (best, second)[entry.place - 1] % escaped + star * entry.starred


def _groups(table: Table) -> list[tuple[str, int]]:
    """Each heading, and how many columns it spans."""
    return [(name, len(list(columns))) for name, columns in groupby(table.groups)]


def markdown(page: Page, images: Mapping[str, str] | None = None) -> str:
    """`images` gives the file of each chart, by its title. Other charts are left out."""
    parts = [f"## {_md(page.title)}"] if page.title else []
    for block in page.in_order:
        if isinstance(block, Table) and block.folded:
            summary = f"<details><summary>{_html(block.title)}</summary>"
            parts += [summary, *_markdown_table(block.narrowed()), "</details>"]
        elif isinstance(block, Table):
            parts += [*[f"### {_md(block.title)}"] * bool(block.title), *_markdown_table(block)]
        elif isinstance(block, str):
            parts.append(_md(block))
        elif isinstance(block, Command):
            parts.append(f"    {printable(block.text)}")
        elif images:
            parts.append(f"![{_md(block.title)}]({images[block.title]})")
    return "\n\n".join(parts) + "\n"


def _markdown_table(table: Table) -> list[str]:
    rule = ["---:" if table.is_numeric(i) else "---" for i in range(len(table.header))]
    lines = [map(_md, table.flat_header), rule, *(map(_md, row) for row in table.rows)]
    return ["\n".join(f"| {' | '.join(entries)} |" for entries in lines), *map(_md, table.notes)]


class Markup(str):
    """Markdown of negbench's own, which is not escaped."""


# Markup, what starts a list, and what would turn an address into a link.
_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|&~$#]|\b_|_\b|^[-+](?= |-)|:(?=//)|(?<=www)\.|(?<=^\d)[.)](?= )", re.IGNORECASE
)


def _md(entry: Content) -> str:
    if isinstance(entry, Markup):
        return entry
    escaped = _MARKDOWN.sub(r"\\\g<0>", printable(text_of(entry)).strip())
    return _marked(entry, escaped, "**%s**", "_%s_", r"\*")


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
        "‡": r"\ddag{}",
    }
)


_LETTERS_IN_A_COLUMN = 62  # of a two-column page, in small type
_WIDTH_OF_A_GAP = 2


def latex(page: Page) -> str:
    """A fragment for \\input."""
    parts = [r"% Needs \usepackage{booktabs,graphicx}.", *filter(None, [tex(page.title)])]
    for block in page.in_order:
        if isinstance(block, Table):
            parts.append("\n".join(_latex_table(block.narrowed())))
        elif isinstance(block, str):
            parts.append(tex(block))
    return "\n\n".join(parts) + "\n"


def _latex_table(table: Table) -> Iterator[str]:
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header)))
    entries = zip(table.header, *table.rows, strict=True)
    width = sum(max(len(text_of(e)) for e in column) + _WIDTH_OF_A_GAP for column in entries)
    kind = "table*" if width > _LETTERS_IN_A_COLUMN else "table"
    label = rf"\label{{tab:{table.anchor}}}" * bool(table.anchor)
    yield rf"\begin{{{kind}}}[tbp]\centering\caption{{{tex(table.title)}}}{label}\smallskip\small"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{columns}}}\toprule"
    if table.groups:
        spans, rules, first = [], "", 1
        for name, count in _groups(table):
            spans.append(rf"\multicolumn{{{count}}}{{c}}{{{tex(name)}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + count - 1}}}" * bool(name)
            first += count
        yield " & ".join(spans) + rf" \\ {rules}"
    yield " & ".join(map(tex, table.header)) + r" \\ \midrule"
    for index, row in enumerate(table.rows):
        entries_of_row = [
            re.sub(r"^-(?=\d)", "$-$", tex(entry)) if table.is_numeric(column) else tex(entry)
            for column, entry in enumerate(row)
        ]
        yield r"\midrule " * (index in table.rules) + " & ".join(entries_of_row) + r" \\"
    yield r"\bottomrule\end{tabular}}\par\smallskip"
    for note in table.notes:
        yield rf"{{\footnotesize\raggedright {tex(note)}\par}}"
    yield rf"\end{{{kind}}}"


def tex(entry: Content) -> str:
    escaped = printable(text_of(entry)).translate(_LATEX).replace("--", "-{}-")
    return _marked(entry, escaped, r"\textbf{%s}", r"\underline{%s}", r"\rlap{$^*$}")


_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #ddd; text-align: left }
.number { text-align: right; white-space: nowrap }
.conclusion { background: #eef4fb; border-left: 4px solid #2f6db3;
  padding: .1rem 1rem; max-width: 56rem }
p { max-width: 56rem }
pre { white-space: pre-wrap; background: #fff; padding: .5rem }
th[colspan] { text-align: center }
.block td { border-top: 1px solid #777 }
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
    if page.conclusion:
        parts += ['<section class="conclusion">', *map(_html_text, page.conclusion), "</section>"]
    for block in page.blocks:
        if isinstance(block, Table):
            parts += _html_table(block)
        elif isinstance(block, Chart):
            image = base64.b64encode(svg(block)).decode()
            parts.append(
                f'<img alt="{_html(block.title)}" src="data:image/svg+xml;base64,{image}">'
            )
        else:
            parts.append(_html_text(block))
    return "\n".join(parts) + "\n</html>\n"


def _html_text(text: str | Command) -> str:
    return f"<p>{_html(text)}</p>" if isinstance(text, str) else f"<pre>{_html(text.text)}</pre>"


def _html_table(table: Table) -> Iterator[str]:
    yield f"<h2>{_html(table.title)}</h2><div><table>"
    if spans := [f'<th colspan="{count}">{_html(name)}</th>' for name, count in _groups(table)]:
        yield f"<tr>{''.join(spans)}</tr>"
    for index, row in enumerate([table.header, *table.rows], -1):
        tag, block = "th" if index < 0 else "td", ' class="block"' * (index in table.rules)
        classes = (' class="number"' * table.is_numeric(i) for i in range(len(row)))
        tags = (f"<{tag}{c}>{_html(entry)}</{tag}>" for c, entry in zip(classes, row, strict=True))
        yield f"<tr{block}>{''.join(tags)}</tr>"
    yield "</table></div>"
    yield from (f'<p class="note">{_html(note)}</p>' for note in table.notes)


def _html(entry: Content) -> str:
    return _marked(entry, html.escape(printable(text_of(entry))), "<b>%s</b>", "<u>%s</u>", "*")
