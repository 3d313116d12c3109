"""The manual's examples run, and its links lead somewhere."""

import itertools
import re
import shlex
import shutil
from pathlib import Path

import pytest

from negbench.core.registry import LOSSES, MODELS, SAMPLERS
from negbench.data.builtin.manifests import manifests
from negbench.studies.study import built_in_studies, read_study

ROOT = Path(__file__).parents[1]
PAGES = sorted(path for at in ("", "docs/**/", "tables/**/") for path in ROOT.glob(f"{at}*.md"))
SHORTER = {"train": "--epochs 1", "tune": "--epochs 1 --trials 2", "reproduce": "--quick"}
SHORTER |= {"compare": "--trials 1 --seeds 1 --set epochs=1", "check": "--max-seeds 4"}
WALKS = ["README.md", *sorted(f"docs/guides/{path.name}" for path in ROOT.glob("docs/guides/*"))]
# For the reader's own files. Users and items share their ids, so the rows are also a graph.
STAND_INS = {
    "--dataset": "user,item,rating,time\n"
    + "".join(f"{u},{(u + i) % 99},5,{i}\n" for u in range(99) for i in range(1, 13)),
    "--features": "".join(f"{node},{node % 3},1\n" for node in range(99)),
    "--labels": "".join(f"{node},{node % 3}\n" for node in range(99)),
}


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(page):
    """The `negbench` lines of the fenced blocks, each as its arguments."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    script = "".join(text for kind, text in blocks if kind in ("", "sh", "bash", "console"))
    lines = re.findall(r"^(?:\$ )?negbench (.*)", script.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def needs_a_download(words):
    if "--shipped" in words:
        return False
    if "--dataset" in words:
        names = words[words.index("--dataset") + 1].split(",")
    elif study := built_in_studies().get("".join(words[1:2])):
        names = [dataset.name for dataset in read_study(study).datasets]
    else:
        return words[0] == "download"
    return any(name in manifests() and manifests()[name].downloads for name in names)


@pytest.mark.parametrize("page", WALKS)
def test_the_commands_of_a_walk(page, cli, train):
    """In their order, cut short. Those that need a download or a cluster are only parsed."""
    shutil.copytree(ROOT / "examples", "examples")
    train("--sampler uniform")  # `report` may follow a command that is not run here
    text, ran = (ROOT / page).read_text(), 0
    for name, content in re.findall(r"`(\w+\.yaml)`:\n\n```yaml\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content)
    for words in commands(text):
        if needs_a_download(words) or "--ray" in words:
            assert cli("", *words, "--help").code == 0, words
            continue
        for flag, value in itertools.pairwise(words):
            if flag in STAND_INS and "." in value and not Path(value).exists():
                Path(value).write_text(STAND_INS[flag])
        if "RUN_ID" in words:
            words[words.index("RUN_ID")] = cli("list runs --json").lines[-1]["id"]
        trains = len(words) > 1 and "--shipped" not in words
        outcome = cli("", *words, *SHORTER.get(words[0], "").split() * trains)
        assert outcome.code == 0 and (outcome.out or "--out" in words), (words, outcome.err)
        ran += 1
    assert ran


def test_the_grid_example(capsys):
    names = {}
    exec(python_blocks("docs/python.md")[0], names)
    assert names["runs"]["status"].tolist() == ["done"] * 4
    assert "recall@50" in capsys.readouterr().out


@pytest.mark.parametrize("block", python_blocks("docs/python.md")[1:], ids=["pytorch", "pyg"])
def test_the_loop_examples_lower_their_loss(block):
    losses = []
    for epochs in (1, 20):
        names = {}
        seeded = "import torch; torch.manual_seed(0)\n" + block
        exec(seeded.replace("range(5)", f"range({epochs})"), names)
        losses.append(names["loss"].item())
    assert losses[1] < losses[0]


@pytest.mark.parametrize(("page", "kind"), [("guides/researcher", "sampler"), ("plugins", "loss")])
def test_the_class_on_the_page_is_the_example_file(page, kind):
    assert python_blocks(f"docs/{page}.md")[0] in (ROOT / f"examples/my_{kind}.py").read_text()


@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_each_sampler_and_its_settings_are_documented(name):
    text = (ROOT / "docs/samplers.md").read_text().split(f"### `{name}`\n")[1].split("\n#")[0]
    entry = SAMPLERS.entries[name]
    kind = LOSSES.load(entry.loss) if entry.recipe else SAMPLERS.load(name)
    shared = {"k", "refresh", "base_settings", *LOSSES.load("softmax").Config.model_fields}
    assert [key for key in set(kind.Config.model_fields) - shared if f"`{key}`" not in text] == []


@pytest.mark.parametrize("name", LOSSES.entries)
def test_each_loss_is_documented(name):
    assert f"| `{name}` |" in (ROOT / "docs/samplers.md").read_text()


@pytest.mark.parametrize("name", MODELS.entries)
def test_each_model_and_its_settings_are_documented(name):
    text = (ROOT / "docs/models.md").read_text()
    words = name, *MODELS.load(name).Config.model_fields
    assert [word for word in words if not re.search(f"`{word}[`=]", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
