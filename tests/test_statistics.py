"""Intervals against SciPy's tests, on records with made-up scores."""

from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from pytest import approx
from scipy import stats

from negbench.reporting.claims import Claim
from negbench.reporting.rows import Row, Section
from negbench.reporting.statistics import compare, holm
from negbench.reporting.verdicts import claims_table, recommendations
from negbench.results.record import Record
from negbench.results.store import RunStore

M = "recall@20"


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path / "made-up")


@pytest.fixture
def row(train):
    real = Record(**train("--json").one)

    def make(name, values, seconds=1.0, by_split=False):
        changes = [
            {
                "id": f"{name}{index}",
                "split": f"split{index * by_split}",
                "metrics": {"test": {M: value}, "valid": {}},
                "seconds": {"train": seconds},
            }
            for index, value in enumerate(values)
        ]
        return Row("mf", name, [real.model_copy(update=change) for change in changes])

    return make


def test_seeds_give_welchs_interval(row, store):
    a, b = [0.31, 0.35, 0.33, 0.38], [0.30, 0.29, 0.305]
    ours, theirs = (
        compare(row("a", a), row("b", b), M, store),
        stats.ttest_ind(a, b, equal_var=False),
    )
    assert ours.p == approx(theirs.pvalue)
    assert ours.mean + ours.noise.margin == approx(theirs.confidence_interval().high)


def test_users_give_the_paired_interval_and_widen_the_verdicts(row, store):
    users = np.random.default_rng(0).random((2, 3, 50), np.float32)
    rows = [row(name, seeds.mean(1).tolist()) for name, seeds in zip("ab", users, strict=True)]
    for each, seeds in zip(rows, users, strict=True):
        for record, values in zip(each.records, seeds, strict=True):
            store.folder(record.id).path.mkdir(parents=True)
            safetensors.numpy.save_file({M: values}, store.folder(record.id).users)
    ours, theirs = compare(*rows, M, store), stats.ttest_rel(*users.mean(1)).confidence_interval()
    assert ours.sources["users"].margin == approx((theirs.high - theirs.low) / 2, rel=1e-4)
    assert ours.noise.variance == approx(
        ours.sources["users"].variance + ours.sources["seeds"].variance
    )


def test_splits_are_paired_and_corrected_for_their_overlap(row, store):
    a, b = [0.5, 0.3, 0.45, 0.6, 0.2], [0.48, 0.25, 0.44, 0.55, 0.19]
    first = row("a", a, by_split=True)
    counts, plain = first.records[0].data.counts, stats.ttest_rel(a, b).confidence_interval()
    widening = (1 + 5 * counts["test"] / counts["train"]) ** 0.5
    margin = compare(first, row("b", b, by_split=True), M, store).noise.margin
    assert margin == approx(widening * (plain.high - plain.low) / 2)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.4, 0.01], family=3) == approx([0.8, 0.03])


def test_verdicts(row, store):
    rows = [
        row("high", [0.50, 0.51, 0.52]),
        row("near", [0.49, 0.52, 0.51]),
        row("low", [0.10, 0.11, 0.12]),
        row("once", [0.9]),
        Row("mf", "absent", [], missing="no data"),
    ]
    cases = [
        ("high", "low", "holds"),
        ("low", "high", "does not hold"),
        ("high", "near", "undecided"),
        ("high", ["low", "near"], "undecided"),
        ("low", [], "does not hold"),
        ("once", "low", "undecided"),
        ("high", ["low", "absent"], "undecided"),
    ]
    claims = [Claim(text="", better=better, than=than) for better, than, _ in cases]
    table = claims_table(claims, [Section("d", rows, M)], store)
    assert [line[3] for line in table.rows] == [verdict for *_, verdict in cases]


def test_a_rival_comes_from_the_model_that_the_claim_names(row, store):
    other = replace(row("plain", [0.80, 0.81, 0.82]), model="lightgcn")
    only_there = replace(row("mixed", [0.10, 0.11, 0.12]), model="lightgcn")
    rows = [row("hard", [0.50, 0.51, 0.52]), row("plain", [0.20, 0.21, 0.22]), other, only_there]
    claims = [
        Claim(text="", better="hard", than="plain"),
        Claim(text="", better="hard", than="plain", than_model="lightgcn"),
        Claim(text="", better="hard", than="mixed"),
    ]
    table = claims_table(claims, [Section("d", rows, M)], store)
    assert [line[3:6] for line in table.rows] == [
        ["holds", "plain", "+30.00"],
        ["does not hold", "lightgcn + plain", "-30.00"],
        ["undecided", "mixed", "not measured"],
    ]


def test_less_time_is_better(row, store):
    assert (
        compare(row("a", [0, 0], seconds=1), row("b", [0, 0], seconds=3), "seconds", store).mean
        == 2
    )


def test_recommendations(row, store):
    def advice(*rows):
        (text,) = recommendations(Section("d", list(rows), M), store)
        return text

    best, cheap = row("best", [0.50, 0.51, 0.52], 9), row("cheap", [0.49, 0.52, 0.51], 2)
    poor = row("poor", [0.10, 0.11, 0.12], 1)
    assert "best and cheap cannot be told apart; take the cheapest, cheap" in advice(
        poor, cheap, best
    )
    noisy = row("noisy", [0.20, 0.35, 0.50], 1)
    assert "cannot be told apart; take best, which leads" in advice(noisy, best)
    assert "within a standard error of the best, cheap" in advice(noisy, cheap, best)
    assert "take best, which is ahead" in advice(poor, best)
    smoke = advice(poor, best, row("smoke", [0.01], 0.1))
    assert "take best," in smoke and "Too few runs to judge: smoke" in smoke
    assert "single runs prove nothing" in advice(row("a", [0.9]), row("b", [0.1]))
    assert "None of them scores above ease" in advice(
        poor, best, Row("ease", "", row("e", [0.6]).records)
    )
