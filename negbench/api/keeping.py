"""`export` and `clean`."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from negbench import __version__
from negbench.api.arguments import Outcome, Where
from negbench.core.files import write_atomically
from negbench.core.overrides import read_yaml
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.reporting.render.page import Page, Table
from negbench.results.cleaning import StoredRun, delete_budgets, stored_runs
from negbench.results.record import Record
from negbench.results.store import RunStore

if TYPE_CHECKING:
    import pyarrow as pa

EXPORT_FORMAT = 1
_CONFIG, _TABLES = "config.yaml", ("top", "users", "items", "nodes")


def export_tables(
    run_id: str, top: int, hide_test: bool, where: Where
) -> "tuple[dict[str, Any], dict[str, pa.Table]]":
    """What config.yaml holds, and the tables by name."""
    folder = RunStore(Path(where.runs)).find(run_id)
    if top < 1:
        raise InputError("top must be 1 or more.")

    from negbench.training.export import exported
    from negbench.training.hardware import choose_device

    record, tables = exported(folder, top, hide_test, choose_device(where.device, where.threads))
    listed = {"top": top, "hide_test": hide_test} if "top" in tables else {}
    return _described(record) | listed, tables


def _described(record: Record) -> dict[str, Any]:
    about = {"format": EXPORT_FORMAT, "negbench": __version__, "run": record.id}
    rest = record.model_dump(mode="json", include={"seed", "best_epoch", "metrics", "data"})
    return about | record.config.model_dump(mode="json") | rest


def export(
    run_id: str, out: Path, top: int, hide_test: bool, where: Where
) -> Outcome[dict[str, Any]]:
    """An earlier export in `out` is replaced whole, so that no two runs' files mix."""
    import pyarrow.parquet

    places = [out / _CONFIG, *(out / f"{name}.parquet" for name in _TABLES)]
    if out.exists() and not out.is_dir():
        raise InputError(f"--out takes a folder, and {out} is a file.")
    if (taken := [path for path in places if path.exists()]) and not _is_an_export(out):
        raise InputError(f"{taken[0]} exists, and is not from an export. Choose another --out.")
    config, tables = export_tables(run_id, top, hide_test, where)
    for path in taken[1:]:
        path.unlink()
    write_atomically(out / _CONFIG, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
    for name, table in tables.items():
        pyarrow.parquet.write_table(table, content := io.BytesIO())
        write_atomically(out / f"{name}.parquet", content.getvalue())

    lines: list[dict[str, Any]] = [
        {"file": str(out / f"{name}.parquet"), "rows": len(table), "columns": table.column_names}
        for name, table in tables.items()
    ]
    rows = [[line["file"], ", ".join(line["columns"]), f"{line['rows']:,}"] for line in lines]
    notes = [f"{out / _CONFIG} has the run's settings."]
    if config["data"]["task"] == "recommend" and not hide_test:
        notes.append("The lists may hold a user's test items. To serve them, add --hide-test.")
    return Outcome(Page("", [Table("", ["File", "Columns", "Rows"], rows, notes, 2)]), lines)


def _is_an_export(folder: Path) -> bool:
    with suppress(InputError, OSError):
        return read_yaml(folder / _CONFIG).keys() >= {"format", "negbench", "run"}
    return False


def clean(
    runs: str | Path,
    run_ids: Sequence[str] = (),
    failed: bool = False,
    stale: bool = False,
    dry_run: bool = False,
    agreed: Callable[[Page], bool] = lambda page: True,
) -> Outcome[dict[str, Any]]:
    """With nothing to choose them by, all runs. They are deleted once the list is `agreed`."""
    store, everything = RunStore(Path(runs)), not (run_ids or failed or stale)
    stored = list(stored_runs(store))
    named = [_only_match(prefix, stored, store) for prefix in run_ids]
    chosen = [
        run
        for run in stored
        if everything
        or run in named
        or (failed and run.status in ("failed", "damaged"))
        or (stale and run.is_stale())
    ]
    lines = [
        {
            "id": run.folder.path.name,
            "role": run.role,
            "status": run.status,
            "dataset": run.record and run.record.dataset,
            "run": run.record and run.record.title,
            "bytes": run.size,
            "deleted": False,
        }
        for run in chosen
    ]
    if not chosen:
        return Outcome(Page("", [f"{store.root} holds no such runs."]), [])
    if dry_run or not agreed(_listing(lines, "Would delete")):
        return Outcome(_listing(lines, "Would delete"), lines)
    for run, line in zip(chosen, lines, strict=True):
        line["deleted"] = run.delete()
        if not line["deleted"]:
            note(f"Leaving run {line['id']}, which a command is working on.")
    if everything:
        delete_budgets(store)
    return Outcome(_listing([line for line in lines if line["deleted"]], "Deleted"), lines)


def _only_match(prefix: str, stored: Sequence[StoredRun], store: RunStore) -> StoredRun:
    matches = [run for run in stored if prefix and run.folder.path.name.startswith(prefix)]
    matches = [run for run in matches if run.role == "run"] or matches
    if len(matches) != 1:
        raise store.no_single_match(prefix, len(matches))
    return matches[0]


def _listing(lines: Sequence[dict[str, Any]], verb: str) -> Page:
    keys = "id", "role", "status", "dataset", "run"
    rows = [[*(line[key] or "" for key in keys), f"{line['bytes'] / 1e6:.2f}"] for line in lines]
    size = sum(line["bytes"] for line in lines) / 1e6
    total = f"{verb} {len(lines)} run{'s' * (len(lines) != 1)}, which frees {size:,.2f} MB."
    return Page("", [Table("", [*map(str.capitalize, keys), "MB"], rows, [total], len(keys))])
