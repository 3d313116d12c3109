"""Intervals against SciPy's tests, on records with made-up scores."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from negbench.reporting.advice import choices_table, recommendations, standings_of
from negbench.reporting.charts import charts, in_panels
from negbench.reporting.claims import Claim
from negbench.reporting.overview import overview
from negbench.reporting.render.drawing import svg
from negbench.reporting.rows import Estimate, Row, Section
from negbench.reporting.standings import Standings
from negbench.reporting.statistics import NO_USERS, compare, holm
from negbench.reporting.tables import results_table
from negbench.reporting.verdicts import claims_table, judge
from negbench.results.record import Record, Tuning
from negbench.results.user_sums import UserSums

M = "recall@20"


@pytest.fixture
def row(train):
    real = Record(**train("--json").one)

    def make(name, values, seconds=1.0, by_split=False, tuning=None, valid=None, **data):
        """`values` has a score for each run, or one for each of its users."""
        has_users = np.ndim(values) == 2
        data = {"task": "recommend" if has_users else "link", "test_users": None} | data
        changes = [
            {
                "id": f"{name}{index}",
                "split": f"split{index * by_split}",
                "metrics": {
                    "test": {M: float(np.mean(value))},
                    "valid": {M: valid[index] if valid else float(np.mean(value))},
                },
                "data": real.data.model_copy(update=data),
                "tuning": tuning,
                "floor": None,
                "best_epoch": 0,
                "seconds": {"train": seconds},
            }
            for index, value in enumerate(values)
        ]
        records = [real.model_copy(update=change) for change in changes]
        sums = {f"{name}{i}": UserSums.of({M: v}) for i, v in enumerate(values) if has_users}
        return Row("mf", name, records, user_sums=lambda record: sums.get(record.id))

    return make


def test_seeds_give_welchs_interval(row):
    a, b = [0.31, 0.35, 0.33, 0.38], [0.30, 0.29, 0.305]
    ours, theirs = (
        compare(row("a", a), row("b", b), M),
        stats.ttest_ind(a, b, equal_var=False),
    )
    assert ours.p == approx(theirs.pvalue)
    assert ours.mean + ours.noise.margin == approx(theirs.confidence_interval().high)


def test_users_give_the_paired_interval_and_widen_the_verdicts(row):
    users = np.random.default_rng(0).random((2, 3, 50), np.float32)
    rows = [row(name, seeds) for name, seeds in zip("ab", users, strict=True)]
    ours, theirs = compare(*rows, M), stats.ttest_rel(*users.mean(1)).confidence_interval()
    assert ours.sources["users"].margin == approx((theirs.high - theirs.low) / 2, rel=1e-3)
    assert ours.noise.variance == approx(
        ours.sources["users"].variance + ours.sources["seeds"].variance
    )


def judged(first, *rivals, metric=None):
    claim = Claim(text="", better=first.sampler, metric=metric)
    (judgement,) = judge([claim], [Section("d", [first, *rivals], M)])
    return judgement


def test_groups_give_the_users_interval_even_if_they_come_sorted(row):
    lead = np.linspace(0, 0.5, 6000) + np.random.default_rng(0).random(6000) / 10
    ours = compare(row("a", [lead] * 2), row("b", [0 * lead] * 2), M).sources["users"]
    assert ours.variance**0.5 == approx(stats.sem(lead), rel=0.1)


def test_there_is_no_verdict_without_the_users_scores(row):
    users = np.random.default_rng(0).random((2, 3, 200)) / 10
    first, second = row("a", users[0] + 0.5), row("b", users[1])
    assert judged(first, second).flat()["verdict"] == "holds"
    second = replace(second, user_sums=lambda record: None)
    assert judged(first, second).flat()["verdict"] == "undecided"
    assert claims_table([judged(first, second)]).notes == [NO_USERS]
    assert "give no interval" in next(recommendations([Section("d", [first, second], M)]))


def test_splits_give_the_paired_interval(row):
    a, b = [0.5, 0.3, 0.45, 0.6, 0.2], [0.48, 0.25, 0.44, 0.55, 0.19]
    ours = compare(row("a", a, by_split=True), row("b", b, by_split=True), M)
    assert ours.interval == approx(tuple(stats.ttest_rel(a, b).confidence_interval()))


def test_beating_every_rival_needs_no_correction(row):
    a, b = [0.5, 0.3, 0.45, 0.6, 0.2], [0.48, 0.25, 0.44, 0.55, 0.19]
    assert 0.025 < stats.ttest_rel(a, b).pvalue < 0.05
    rivals = [row(f"b{number}", b, by_split=True) for number in range(8)]
    assert judged(row("a", a, by_split=True), *rivals).flat()["verdict"] == "holds"


@pytest.mark.parametrize(
    ("data", "metric", "margin"),
    [
        ({"task": "link"}, M, 0.02),
        ({"task": "node"}, M, 0.01),
        ({"task": "recommend", "dataset": "movielens"}, M, 0.005),
        ({"task": "recommend", "dataset": "gowalla"}, M, 0.012),
        ({"task": "link"}, "seconds", 0.03),
    ],
)
def test_margins(data, metric, margin, row):
    rows = row("a", [0.9, 0.8], **data), row("b", [0.3, 0.5], **data)
    assert judged(*rows, metric=metric).flat()["margin"] == approx(margin)


def test_an_undecided_claim_names_the_runs_that_would_settle_it(row):
    gaps = np.array([0.09, -0.05, 0.06, -0.02, 0.07])
    found = judged(row("a", 0.5 + gaps, by_split=True), row("b", [0.5] * 5, by_split=True))
    lowest = {
        n: gaps.mean() - stats.t.isf(0.025, n - 1) * gaps.std(ddof=1) / n**0.5 for n in range(5, 99)
    }
    assert found.to_settle() == f"{min(n for n, low in lowest.items() if low > 0)} splits"


def test_more_seeds_settle_their_own_noise_but_not_that_of_the_users(row):
    random = np.random.default_rng(0)
    tastes, luck = random.normal(0, 0.2, 1000), random.normal(0, 0.2, (2, 3, 1000))
    tastes, luck = tastes - tastes.mean(), luck - luck.mean((1, 2), keepdims=True)
    rival = row("b", 0.1 + luck[1])
    assert judged(row("a", 0.106 + luck[0]), rival).to_settle().endswith(" seeds")
    assert judged(row("a", 0.106 + luck[0] + tastes), rival).to_settle() == "more test users"


@pytest.mark.parametrize(
    ("theirs", "size"), [(0.11, "as published"), (0.2, "smaller"), (0.01, "larger")]
)
def test_the_lead_is_set_beside_the_papers_over_its_best_rival(theirs, size, row):
    rows = row("a", [0.50, 0.51, 0.52]), row("b", [0.40, 0.41, 0.42]), row("c", [0.1, 0.11])
    for each, published in zip(rows, (0.3 + theirs, 0.1, 0.3), strict=True):
        each.published = Estimate(published)
    flat = judged(*rows).flat()
    assert (flat["lead"], flat["published_lead"], flat["size"]) == (0.1, theirs, size)
    assert judged(*rows, metric="seconds").flat()["published_lead"] is None


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])


def test_verdicts(row):
    rows = [
        row("high", [0.50, 0.51, 0.52]),
        row("near", [0.49, 0.52, 0.51]),
        row("low", [0.10, 0.11, 0.12]),
        row("level", [0.509, 0.51, 0.511]),
        row("twin", [0.508, 0.51, 0.511]),
        row("once", [0.9]),
        Row("mf", "absent", [], missing="no data"),
    ]
    cases = [
        ("high", "low", "holds"),
        ("low", "high", "does not hold"),
        ("high", "near", "undecided"),
        ("high", ["low", "near"], "undecided"),
        ("low", [], "does not hold"),
        ("level", "twin", "no gain"),
        ("level", ["low", "near", "twin", "absent"], "no gain"),
        ("once", "low", "undecided"),
        ("high", ["low", "absent"], "undecided"),
    ]
    claims = [Claim(text="", better=better, than=than) for better, than, _ in cases]
    table = claims_table(judge(claims, [Section("d", rows, M)]))
    assert [line[3] for line in table.rows] == [verdict for *_, verdict in cases]


def test_a_rival_comes_from_the_model_that_the_claim_names(row):
    other = replace(row("plain", [0.80, 0.81, 0.82]), model="lightgcn")
    only_there = replace(row("mixed", [0.10, 0.11, 0.12]), model="lightgcn")
    rows = [row("hard", [0.50, 0.51, 0.52]), row("plain", [0.20, 0.21, 0.22]), other, only_there]
    claims = [
        Claim(text="", better="hard", than="plain"),
        Claim(text="", better="hard", than="plain", than_model="lightgcn"),
        Claim(text="", better="hard", than="mixed"),
    ]
    table = claims_table(judge(claims, [Section("d", rows, M)]))
    assert [line[3:6] for line in table.rows] == [
        ["holds", "plain", "+30.00"],
        ["does not hold", "lightgcn + plain", "-30.00"],
        ["not measured", "mixed", "not measured"],
    ]


def test_less_time_is_better(row):
    assert compare(row("a", [0, 0], seconds=1), row("b", [0, 0], seconds=3), "seconds").mean == 2


def test_every_command_recommends_by_validation_alone(row):
    def choice(*rows):
        section = Section("d", list(rows), M)
        label, (text,) = Standings(section).choice.label, recommendations([section])
        assert f"Use {'mf with ' * (label != 'ease')}{label}." in text
        assert choices_table(list(standings_of([section]))).rows[0][2].startswith(label)
        return label

    best, poor = row("best", [0.50, 0.51, 0.52], 9), row("poor", [0.10, 0.11, 0.12], 1)
    assert choice(poor, row("cheap", [0.49, 0.52, 0.51], 2), best) == "cheap"
    assert choice(row("noisy", [0.20, 0.35, 0.50], 1), best) == "best"
    assert choice(poor, best, Row("ease", "", row("e", [0.6]).records)) == "ease"
    for test in ([0.9, 0.91, 0.92], [0.0, 0.5, 1.0]):  # neither its level nor its spread counts
        assert choice(best, row("lucky", test, 1, valid=[0.47, 0.48, 0.49])) == "best"
        assert choice(best, row("unlucky", [0.1] * 3, 99, valid=[0.6, 0.61, 0.62])) == "unlucky"
    steady = row("best", np.full((3, 200), 0.5), 9, valid=[0.50, 0.51, 0.52])
    for test in (np.full((3, 200), 0.5), np.tile([0.0, 1.0], (3, 100))):  # nor its users' spread
        assert choice(steady, row("cheap", test, 1, valid=[0.48, 0.49, 0.50])) == "best"


def test_a_claim_says_when_the_epochs_ran_out(row):
    rows = row("a", [0.5, 0.51]), row("b", [0.1, 0.11])
    for best_epoch, marks in ((100, []), (299, ["‡"])):
        for record in (record for each in rows for record in each.records):
            training = record.config.training.model_copy(update={"epochs": 300})
            record.config = record.config.model_copy(update={"training": training})
            record.best_epoch = best_epoch
        assert judged(*rows).marks == marks


def test_sweeps_over_one_setting_share_a_figure_with_a_panel_for_each_dataset(row):
    rows = [
        replace(row(name, [k / 100, k / 99], seconds=k), point={"k": k})
        for name in ("a", "b")
        for k in (16, 1, 4)
    ]
    sections = [Section(name, rows, M) for name in ("one", "two")]
    sweep, cost = in_panels(charts(sections, ["sweeps", "cost"]))
    assert [panel.title for panel in sweep.panels] == ["mf on one", "mf on two"]
    for chart in (sweep, cost):
        series = chart.panels[1].series
        assert list(series) == ["a", "b"] and [x for x, _ in series["b"]] == [1, 4, 16]
        assert chart.fingerprint.encode() in svg(chart)
    assert cost.panels[0].tags["a"] == ["k=1", "4", "16"]


@pytest.mark.parametrize(("users", "start"), [(99, "No recommendation"), (100, "Use mf")])
def test_a_report_counts_its_users_and_recommends_nothing_on_too_few(users, start, row):
    scores = np.random.default_rng(0).random((2, 3, users))
    counted = [row(name, each) for name, each in zip("ab", scores, strict=True)]
    stated = [row(name, [0.1, 0.2], test_users=users) for name in "ab"]
    for section in (Section("d", counted, M), Section("d", stated, M)):
        assert f"test on {users} users" in results_table(section).title
        assert start in next(recommendations([section]))


def test_a_row_that_was_not_tuned_like_its_neighbours_is_marked(row):
    tunings = {
        "full": Tuning(source="tuned", trials=12),
        "fewer": Tuning(source="tuned", trials=8),
        "old": Tuning(source="tuned", trials=12, stale=True),
        "usual": Tuning(source="validated defaults"),
        "new": Tuning(source="unvalidated defaults"),
    }
    rows = {name: row(name, [0.1, 0.2], tuning=tuning) for name, tuning in tunings.items()}
    other_model = replace(rows["new"], model="lightgcn", sampler="alone")
    section = Section("d", [*rows.values(), other_model], M)
    table = results_table(section)
    trials = [line[table.header.index("Trials")] for line in table.rows]
    assert trials == ["12", "8", "12", "0", "0", "0"]
    labels = ["full", "fewer [1]", "old [2]", "usual [3]", "new [4]", "alone"]
    assert [line[1] for line in table.rows] == labels
    causes = ["8 trials", "earlier revision", "not tuned", "never validated"]
    assert all(cause in note for cause, note in zip(causes, table.notes, strict=True))
    assert ["†" in str(line) for line in overview([section]).rows] == ["[" in x for x in labels]
    assert claims_table([judged(rows["full"], rows["usual"])]).rows[0][3].endswith("†")

    (note,) = results_table(Section("d", [rows["usual"], rows["new"]], M)).notes
    assert "never validated" in note and "not tuned" not in note
