"""Study and config files, as people type them and past their limits."""

from pathlib import Path

import pytest

from negbench.core.overrides import read_yaml
from negbench.studies.study import read_study
from negbench.studies.winners import StoredSettings

STUDY = """datasets: [simulated]
models: [mf]
samplers:
  - name: in-batch
    label: '2024'
    set: {k: 10}
set:
  batch_size: 64
  in-batch: {lr: 0.5}
"""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#" * 2_000_001, "2,000,000 bytes"),
        ("a: " + "[" * 500_000, "20 levels"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)),
            "aliases",
        ),
        ("Seeds: 1\nseeds: 2", "twice"),
        ("set: {model.dim: 1, model: {dim: 2}}", "twice"),
        ("seeds: !!bool maybe", "YAML"),
        ("title: x\n\tseeds: 1", "line 2"),
    ],
    ids=["size", "nesting", "aliases", "case", "nested twice", "tag", "tab"],
)
def test_yaml_that_is_refused(text, words, cli):
    Path("s.yaml").write_text(text)
    assert cli("reproduce s.yaml").refused("s.yaml", words)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\n" + STUDY.replace("\n", "  \r\n\r\n"),
        STUDY.replace("name", "Name").replace("set:", "SET:").replace("batch_size", "Batch-Size"),
        STUDY.replace(" ", "\xa0"),
        STUDY.replace("'2024'", "2024").replace("10", "010"),
        STUDY.replace("[simulated]", "simulated"),
    ],
    ids=["windows", "letter case", "web page", "numbers", "no list"],
)
def test_a_study_as_people_type_it(text):
    Path("clean.yaml").write_text(STUDY)
    Path("typed.yaml").write_bytes(text.encode())
    assert read_study(Path("typed.yaml")) == read_study(Path("clean.yaml"))
    assert read_study(Path("typed.yaml")).set == {"batch_size": 64, "in-batch.lr": 0.5}


def test_a_config_may_share_settings_and_its_text_stays_text():
    path = Path("c.yaml")
    path.write_text("DNS: &shared {LR: 0.5}\nsrns: {<<: *shared, k: 2}")
    assert StoredSettings.read(path).common == {"dns.lr": 0.5, "srns.lr": 0.5, "srns.k": 2}
    path.write_text("a: 1:10\nb: 2024-02-01")
    assert read_yaml(path) == {"a": "1:10", "b": "2024-02-01"}
