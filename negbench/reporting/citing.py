"""A paragraph on how a table was measured, and BibTeX for what it used."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from negbench import __version__
from negbench.reporting.render.documents import tex
from negbench.reporting.render.titles import in_print
from negbench.reporting.rows import Section
from negbench.reporting.tables import describe

_RANKING = {
    "recommend": "Every item that a user has not met in training or validation is ranked",
    "next-item": "The whole catalogue is ranked for each user's next item",
    "link": "Held-out edges are ranked against pairs that are not edges",
    "node": "A linear probe classifies the nodes",
}


@cache
def papers() -> dict[str, dict[str, Any]]:
    listed: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("papers.yaml").read_bytes())
    return listed


def keys_for(*names: str | None) -> list[str]:
    return [key for key, paper in papers().items() if set(names) & set(paper["for"])]


def _used(section: Section) -> Iterator[tuple[str, list[str]]]:
    """The dataset and then each row, with their papers."""
    yield section.name, keys_for(section.name)
    for model in section.by_model():
        yield model, keys_for(model)
    for row in (row for row in section.rows if not row.problem):
        record = row.records[0]
        loss = record.loss if row.sampler != record.sampler else None
        yield row.sampler or row.model, keys_for(loss or record.sampler or record.model)


def bibtex(sections: Sequence[Section]) -> str:
    entries = []
    for key in dict.fromkeys(k for section in sections for _, keys in _used(section) for k in keys):
        fields = {name: value for name, value in papers()[key].items() if name != "for"}
        kind = "inproceedings" if "booktitle" in fields else "article"
        fields["title"] = f"{{{fields['title']}}}"  # which keeps its capitals
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        entries.append(f"@{'misc' if 'note' in fields else kind}{{{key},\n{lines}}}\n")
    return "\n".join(entries)


def protocol(section: Section) -> str:
    """In LaTeX."""
    data, rows = section.data, [row for row in section.rows if not row.problem]
    assert data
    cited = {
        name: tex(in_print(name)) + rf"~\cite{{{','.join(keys)}}}" * bool(keys)
        for name, keys in _used(section)
    }
    counts = ", ".join(f"{n:,} {what}" for what, n in data.counts.items() if what.endswith("s"))
    train, valid, test = (f"{data.counts[part]:,}" for part in ("train", "valid", "test"))
    splits = len({record.split for row in rows for record in row.records})
    metric = tex(in_print(section.metrics[0]))
    sentences = [
        f"We evaluate with negbench {__version__} on {cited[section.name]} ({counts}), under "
        f"{'a' if splits == 1 else f'{splits} draws of a'} {tex(describe(data))} with {train} "
        f"training, {valid} validation and {test} test examples.",
        f"{_RANKING[data.task]}.",
    ]
    for model, own in section.by_model().items():
        if trained := [row for row in own if not row.problem]:
            records = [record for row in trained for record in row.records]
            dim = _span([record.config.flat().get("model.dim", 0) for record in records])
            trials = _span([row.tuning.trials if row.tuning else 0 for row in trained])
            seeds = _span([len({record.seed for record in row.records}) for row in trained])
            sentences += [
                f"{cited[model]} of dimension {dim} is trained with "
                f"{_listing([cited[row.sampler] for row in trained])}.",
                f"Each method had {trials} tuning trials, starting from its defaults. Its settings "
                f"and its epoch were chosen by validation {metric} alone, and scores are means "
                f"over {seeds} seeds.",
            ]
            sentences += [
                "The tested model was then trained anew with the validation pairs."
            ] * any(record.config.refit for record in records)
    if references := [cited[row.model] for row in rows if not row.sampler]:
        sentences.append(f"For reference, {_listing(references)} use no negatives.")
    noise = "splits" if splits > 1 else "seeds and test users" if section.test_users else "seeds"
    sentences.append(f"Differences are tested with a $t$ test over {noise}, at the 5\\% level.")
    if shipped := sum(row.source == "shipped" for row in rows):
        which = "All rows" if shipped == len(rows) else f"Of the {len(rows)} rows, {shipped}"
        sentences.append(
            f"{which} are results that are distributed with negbench, measured on the same split. "
            "Some of their defaults came from earlier searches on its validation part."
        )
    return "\n".join(sentences) + "\n"


def _span(values: Sequence[int]) -> str:
    return " to ".join(map(str, sorted({min(values), max(values)})))


def _listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
