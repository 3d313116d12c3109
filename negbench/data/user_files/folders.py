"""Finding the files that `--dataset` names: a file, a zip, a glob, part files or a split."""

import glob
import os
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from negbench.data.dataset import PARTS
from negbench.data.user_files.formats.file import MAX_BYTES, File, limit
from negbench.data.user_files.roles import words_of
from negbench.errors import InputError

_SPELLINGS = ["train training trn", "valid val validation validate vali dev", "test testing tst"]
PART_NAMES = {word: index for index, words in enumerate(_SPELLINGS) for word in words.split()}
_LIKE_A_PART = r"""(?x)
    ^(train|valid|test|eval)  # trainset, evaluation
    | (train|(?<!in)valid|(?<!la)(?<!con)test)$  # mytest, but not invalid, latest or contest
    | ^((val|dev)(set|data)?|h[oe]ld(out)?|neg(ative)?s?)$
"""
_NEGATIVES = {"neg", "negs", "negative", "negatives"}
_OF_PAIRS = {"pos", "positive", "positives", "set", "data", "edges", "pairs", "of", "part"}
_TABLES = r"\.(csv|tsv|txt|dat|data|rating|edges|inter|parquet|pq|json|jsonl|ndjson|xlsx|mtx)$"
_NO_DATA = r"(?i)^[._]|^(readme|licen[cs]e)|\.(py|ipynb|sh|md|log|ya?ml|png|pdf|html|crc)$"
_WORKBOOKS = (".xlsx", ".xlsm")

Entry = Path | zipfile.Path
Groups = dict[tuple[bool, int | None], list[str]]  # by whether they list negatives, and by part


@dataclass(frozen=True)
class Found:
    on_disk: list[Path]  # whose bytes decide what is read
    parts: dict[int | None, list[File]]  # one table under None, or a split by index in PARTS
    negatives: dict[int | None, list[File]] = field(default_factory=dict)
    chosen: list[str] = field(default_factory=list)  # names that decide it too, as in a zip


def names_files(dataset: str | Path) -> bool:
    path = Path(dataset).expanduser()
    return bool(str(dataset)) and (path.exists() or bool(_container(path) or _matches(path)))


def _container(path: Path) -> Path | None:
    """The zip or the workbook in a name such as ml.zip/ratings.csv or book.xlsx/Sheet2."""
    named = [p for p in (path, *path.parents) if p.suffix.lower() in (".zip", *_WORKBOOKS)]
    return next(filter(Path.is_file, named), None)


def _matches(pattern: Path) -> list[Path]:
    return [Path(name) for name in glob.glob(str(pattern), recursive=True)]  # noqa: PTH207


def find_files(path: Path, encoding: str | None) -> Found:
    container = _container(path)
    if container and container.suffix.lower() in _WORKBOOKS:
        sheet = None if path == container else path.name
        return Found([container], {None: [File.at(container, sheet=sheet)]}, chosen=[sheet or ""])
    root = _inside(container, path) if container else path
    entries: dict[str, Entry]
    if root.is_dir():
        entries = _listed(root)
    elif root.exists():
        member = [str(path.relative_to(container))] if container else []
        return Found([container or path], {None: [File.at(root, encoding)]}, chosen=member)
    else:
        matches = [m for m in _matches(path) if m.is_file() and not m.name.startswith("_")]
        top = Path(os.path.commonpath([match.parent for match in matches] or [Path()]))
        entries = {match.relative_to(top).as_posix(): match for match in matches}
    # part-2 comes before part-10.
    names = sorted(entries, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))
    groups = _split_among(path, names) or _one_table(path, names, chosen=not root.is_dir())
    read = [name for group in groups.values() for name in group]
    on_disk = [container] if container else [Path(str(entries[name])) for name in read]
    found = Found(on_disk, {}, {}, [name for name in read if container or "/" in name])
    for (negative, part), group in groups.items():
        files = [File.at(entries[name], encoding, partition=_partition(name)) for name in group]
        (found.negatives if negative else found.parts)[part] = files
    return found


def _inside(archive: Path, path: Path) -> zipfile.Path:
    File.at(archive)
    try:
        zipped = zipfile.ZipFile(archive)
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive} is not a whole zip file: {error}.") from None
    if any(m.flag_bits & 1 or m.compress_type not in (0, 8) for m in zipped.infolist()):
        raise InputError(f"{archive} has a password, or an unusual compression. Unpack it first.")
    entry = zipfile.Path(zipped).joinpath(*path.relative_to(archive).parts)
    if path != archive and not entry.exists():
        raise InputError(f"{path} is not there. It holds {', '.join(zipped.namelist()[:12])}.")
    sizes = [m.file_size for m in zipped.infolist() if m.filename.startswith(entry.at)]
    limit(str(path), sum(sizes), MAX_BYTES, "bytes", "unpacks to")
    return entry


def _listed(folder: Entry, prefix: str = "", everything: bool = False) -> dict[str, Entry]:
    """By their names from `folder`. Subfolders count if they are like train/ or day=1/."""
    entries: dict[str, Entry] = {}
    children = [child for child in folder.iterdir() if not re.search(_NO_DATA, child.name)]
    wrapped = len(children) == 1 and isinstance(folder, zipfile.Path)
    for child in children:
        in_use = everything or "=" in child.name or _suggests_a_part(child.name)
        if not child.is_dir():
            entries[prefix + child.name] = child
        elif in_use or wrapped:
            entries |= _listed(child, f"{prefix}{child.name}/", in_use)
    return entries


def _partition(name: str) -> dict[str, str]:
    pairs = [folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder]
    return {key: unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}


def _suggests_a_part(name: str) -> bool:
    return any(word in PART_NAMES or re.search(_LIKE_A_PART, word) for word in words_of(name))


def _part_of(name: str) -> tuple[int, set[str]] | None:
    """The part that a table's name or its folder's gives, and the words that follow."""
    stem = re.sub(_TABLES, "", name.removesuffix(".gz"), flags=re.IGNORECASE)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if re.match(_TABLES, suffix) or suffix[1:] in ("", *PART_NAMES):
        for words in map(words_of, stem.split("/")):
            if at := [index for index, word in enumerate(words) if word in PART_NAMES]:
                return PART_NAMES[words[at[-1]]], set(words[at[-1] + 1 :]) - _OF_PAIRS - _NEGATIVES
    return None


def _split_among(path: Path, names: list[str]) -> Groups:
    """Empty without a train and a test file."""
    top = os.path.commonpath([Path(name).parent for name in names] or [Path()])  # as in a zip
    own = {name: os.path.relpath(name, top or ".") for name in names}
    parts = {name: part for name in names if (part := _part_of(own[name]))}
    # Beside train.csv, valid_users.csv is no part; beside train_v2.csv, valid_v2.csv is.
    usual = min((words for index, words in parts.values() if index == 0), key=len, default=set())
    parts = {name: part for name, part in parts.items() if part[1] <= usual}
    groups: Groups = {}
    for name, (index, _) in parts.items():
        negative = not _NEGATIVES.isdisjoint(words_of(own[name]))
        groups.setdefault((negative, index), []).append(name)
    if not {(False, PARTS.index("train")), (False, PARTS.index("test"))} <= groups.keys():
        return {}
    choose = "or choose the files with a pattern in quotes, such as 'FOLDER/*.txt'"
    if doubtful := [name for name in names if name not in parts and _suggests_a_part(own[name])]:
        raise InputError(
            f"{path}: {', '.join(doubtful[:6])} may belong to the split, and would not be read. "
            f"Call a part train.csv, valid.csv or test.csv, move other files away, {choose}."
        )
    for group in groups.values():
        if len(group) > 1 and not all(re.search(r"/|part|\d-of-\d", own[name]) for name in group):
            raise InputError(f"{path} has both {group[0]} and {group[1]}. Keep one, {choose}.")
    return dict(sorted(groups.items()))


def _one_table(path: Path, names: list[str], chosen: bool) -> Groups:
    """Files that a pattern has chosen, or whose names differ only in numbers, but not as v2."""
    files = [Path(name).name for name in names]
    stems = {re.sub(r"[0-9a-f-]{32,}|(?<![v\d])\d+", "", file) for file in files}
    if names and (chosen or len(stems) == 1 or all(re.match(r"part[-._]\d", f) for f in files)):
        return {(False, None): names}
    raise InputError(
        f"{path} is not a split, which has a train and a test file, nor the parts of one table. "
        f"It holds {', '.join(names[:12]) or 'no data'}. Name one file, as in "
        f"{path / max(names, default='FILE')}, or several with a pattern such as 'logs/*.csv'."
    )
