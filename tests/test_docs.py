"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from negbench.runs.registry import SAMPLERS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("tables/**/*.md"))]


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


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


def test_the_sampler_on_the_page_is_the_example_file():
    assert python_blocks("docs/own-sampler.md")[0] in (ROOT / "examples/my_sampler.py").read_text()


@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_each_sampler_and_its_settings_are_documented(name):
    entry = (ROOT / "docs/samplers.md").read_text().split(f"### `{name}`\n")[1].split("\n#")[0]
    own = set(SAMPLERS.load(name).Config.model_fields) - {"k", "refresh", "base_settings"}
    assert [setting for setting in own if f"`{setting}`" not in entry] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
