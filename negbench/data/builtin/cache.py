"""The verified copies of built-in datasets, kept under `NEGBENCH_HOME`."""

import filecmp
import json
import os
import shutil
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from negbench.core.files import (
    copies,
    digest_files,
    locked,
    read_document,
    staged_folder,
    sweep,
    writable,
    write_atomically,
)
from negbench.core.progress import note
from negbench.data.builtin.download import MAX_BYTES, download, matches
from negbench.data.builtin.manifests import Download, Layout, Manifest, manifests
from negbench.data.builtin.readers import READERS
from negbench.data.dataset import Dataset
from negbench.errors import DamagedError, InputError, MissingDataError

COPY_FORMAT = 1


@dataclass(frozen=True)
class Copy:
    folder: Path
    layout: Layout
    origin: str  # "publisher" or "repacked"

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in self.layout.files]

    def read(self) -> Dataset:
        return READERS[self.layout.reader](self.paths, **self.layout.options)


def _folders(manifest: Manifest) -> list[Path]:
    return [datasets / manifest.name for datasets in copies("datasets")]


def is_at_hand(name: str) -> bool:
    """Whether using this dataset needs no download."""
    manifest = manifests().get(name.lower())
    if not manifest or not manifest.downloads:
        return True
    return any((folder / "source.json").exists() for folder in _folders(manifest))


def obtain(manifest: Manifest, source: Path | None = None) -> Copy:
    """The stored copy. If it is missing it is fetched; files in `source` replace it."""
    for kept in [] if source else _folders(manifest):
        # Reading a whole copy takes no lock, which a read-only home could not give.
        if stored := _stored(manifest, kept):
            return stored
    folder = writable("datasets") / manifest.name
    with locked(folder.with_name(f".{folder.name}.lock"), manifest.name):
        sweep(folder.parent, folder.name)
        sweep(folder)
        if source is None and (stored := _stored(manifest, folder)):
            return stored
        if source is None and (folder / "source.json").exists():
            note(
                f"The files in {folder} have changed since they were verified; fetching them again."
            )
        with staged_folder(folder) as stage:
            copy = _import(manifest, source, stage) if source else _fetch(manifest, stage)
            _verify(manifest, copy)
            receipt = {
                "format": COPY_FORMAT,
                "origin": copy.origin,
                "files": list(copy.layout.files),
                "digest": digest_files(copy.paths),
            }
            _refuse_to_overwrite(copy, folder)
        write_atomically(folder / "source.json", json.dumps(receipt, indent=1))
        return Copy(folder, copy.layout, copy.origin)


def _refuse_to_overwrite(copy: Copy, folder: Path) -> None:
    """Without a receipt the folder is the user's, as when NEGBENCH_HOME is their project."""
    for name in copy.layout.files if not (folder / "source.json").exists() else ():
        if (folder / name).exists() and not filecmp.cmp(
            folder / name, copy.folder / name, shallow=False
        ):
            raise InputError(f"{folder / name} is not negbench's. Move it, or set NEGBENCH_HOME.")


def _stored(manifest: Manifest, folder: Path) -> Copy | None:
    if not (folder / "source.json").exists():
        return None
    with suppress(DamagedError, KeyError):
        receipt = read_document(folder / "source.json", COPY_FORMAT)
        for layout in manifest.layouts:
            copy = Copy(folder, layout, receipt["origin"])
            if all(map(Path.is_file, copy.paths)) and digest_files(copy.paths) == receipt["digest"]:
                return copy
    return None


def _fetch(manifest: Manifest, stage: Path) -> Copy:
    mirror = os.environ.get("NEGBENCH_MIRROR", "").rstrip("/")
    for file in manifest.downloads:
        url = f"{mirror}/{manifest.name}/{file.name}" if mirror else file.url
        try:
            download(url, stage / file.name, file.checksum or _pinned(manifest).get(file.name))
        except InputError as error:
            names = ", ".join(file.name for file in manifest.downloads)
            raise MissingDataError(
                f"{error} To use files that you have, put {names} in a folder and run: "
                f"negbench download {manifest.name} --from FOLDER"
            ) from error
        if file.members:
            _unpack(stage / file.name, file, stage)
            (stage / file.name).unlink()
    return Copy(stage, manifest.layouts[0], "publisher")


def _pinned(manifest: Manifest) -> dict[str, str | None]:
    return manifest.layouts[0].files


def _unpack(archive: Path, file: Download, stage: Path) -> None:
    """Only the members that the manifest names, under the manifest's own names for them."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            for name, member in file.members.items():
                if zipped.getinfo(member).file_size > MAX_BYTES:
                    raise InputError(f"{member} in {file.name} is over {MAX_BYTES:,} bytes.")
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(member) as packed, (stage / name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError) as error:
        raise InputError(f"{file.name} is not the expected archive: {error}") from error


def _import(manifest: Manifest, source: Path, stage: Path) -> Copy:
    if not source.is_dir():
        raise InputError(f"--from takes a folder, and {source} is not one.")
    archives = [file for file in manifest.downloads if file.members]
    for folder in (source / manifest.name, source):
        if archives and all((folder / file.name).is_file() for file in archives):
            for file in archives:
                if file.checksum and not matches(folder / file.name, file.checksum):
                    raise InputError(f"{folder / file.name} does not have the published checksum.")
                _unpack(folder / file.name, file, stage)
            pinned = all(file.checksum for file in archives)
            return Copy(
                stage, manifest.layouts[0], "publisher" if pinned else _origin(manifest, stage)
            )
        for layout in manifest.layouts:
            if all((folder / name).is_file() for name in layout.files):
                for name in layout.files:
                    (stage / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(folder / name, stage / name)
                return Copy(stage, layout, _origin(manifest, stage))
    choices = [[file.name for file in archives], *(layout.files for layout in manifest.layouts)]
    expected = "; or ".join(", ".join(names) for names in choices if names)
    raise InputError(f"{source} does not hold {manifest.name}. Expected: {expected}.")


def _origin(manifest: Manifest, stage: Path) -> str:
    identical = all(
        checksum and (stage / name).exists() and matches(stage / name, checksum)
        for name, checksum in _pinned(manifest).items()
    )
    return "publisher" if identical else "repacked"


def _verify(manifest: Manifest, copy: Copy) -> None:
    for name, checksum in copy.layout.files.items():
        if copy.layout.exact and not (checksum and matches(copy.folder / name, checksum)):
            raise InputError(f"{name} does not have the published checksum, so it is not read.")
    try:
        dataset = copy.read()
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"These files are not {manifest.name}: {error}") from error
    for what, expected in manifest.counts.items():
        if (found := dataset.counts().get(what, 0)) != expected:
            raise InputError(
                f"These files are not {manifest.name}: they have {found:,} {what}, "
                f"where it has {expected:,}."
            )
    pinned = all(file.checksum or _pinned(manifest).get(file.name) for file in manifest.downloads)
    by_checksum = pinned and copy.origin == "publisher"
    ordered = manifest.task == "next-item"
    if not by_checksum and manifest.content not in (None, dataset.content(ordered)):
        raise InputError(f"These files have the counts of {manifest.name}, but other content.")
