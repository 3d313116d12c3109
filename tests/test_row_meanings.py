"""Which rows are positives, which ids are none, and which clock a split by time follows."""

import re
import shlex
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from negbench import api
from tests.reading import rows_of

LOG = pd.DataFrame(
    [(100 + u, 500 + (3 * u + i) % 17) for u in range(12) for i in range(10)],
    columns=["user_id", "item_id"],
)
YES = LOG.index % 10 < 6
TIMES = pd.Series(
    [datetime(2024, 3, 10) + timedelta(minutes=97 * (7 * n % 120)) for n in LOG.index]
)
SECONDS = (TIMES - datetime(1970, 1, 1)).dt.total_seconds().astype(int)


def text(frame=LOG, header=True, **columns):
    return frame.assign(**columns).to_csv(index=False, header=header)


def pairs(made):
    kept = sum(made["counts"][part] for part in ("train", "valid", "test"))
    assert made["read"]["rows"] == kept + sum(made["dropped"].values())
    return kept


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("is_click", 1, 0),
        ("hasPurchased", True, False),
        ("liked", "yes", "no"),
        ("sign", 1, -1),
        ("skipped", 0, 1),
        ("quantity", 2, -1),
        ("click_count", 3, 0),
        ("user_rating", 4, 0),
        ("rating", 4, ""),
        ("answer", "accepted", "declined"),
        ("label", "good one", "dislike"),
        ("event", "play", "skip"),
        ("eventType", "cart", "remove_from_cart"),
        ("what happened", "buy", "pv"),
    ],
)
def test_rows_that_may_say_no_are_asked_about_and_the_advice_works(name, yes, no, split_of):
    log = text(**{name: np.where(YES, str(yes), str(no))})
    outcome = split_of(log, "--columns user_id,item_id")
    assert outcome.refused(name)
    *some, every = re.findall(r"--min-rating \d|--where (?:'[^']*'|[^ .]+)", outcome.err)
    assert some and [pairs(split_of(log, option).one) for option in some] == [72] * len(some)
    assert pairs(split_of(log, every).one) == 120


def test_without_a_header_any_column_of_zeros_and_ones_is_asked_about(split_of):
    log = text(header=False, time=SECONDS, clicked=YES * 1)
    assert split_of(log).refused("column 4", "--where '4>0'")
    assert pairs(split_of(log, "--where 4>0").one) == 72


def test_once_one_outcome_is_settled_the_others_are_listed_as_ignored(split_of):
    log = text(is_like=LOG.index % 2, is_click=YES * 1, country=["fr", "de"] * 60)
    assert split_of(log, "--where country=fr").refused("is_click", "--min-rating 1")
    made = split_of(log, "--min-rating 1").one
    columns = {"user": "user_id", "item": "item_id", "rating": "is_click"}
    assert made["read"] == {"rows": 120, "columns": columns, "ignored": ["is_like", "country"]}
    assert pairs(made) == 72


def test_ordinary_columns_are_no_outcomes(split_of):
    flags = dict.fromkeys(["verified_purchase", "is_weekend", "item_type"], LOG.index % 2)
    assert (
        pairs(
            split_of(
                text(**flags, session_id=SECONDS, event="buy", click=1, watch_time=LOG.index)
            ).one
        )
        == 120
    )


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("n=0,1,2", 36),
        ("n!=0", 108),
        ("n>=4", 72),
        ("'n < 4.5' --where 3>0", 48),
        ("kind=*", 120),
        ("KIND=a.", 60),
        ("'kind=b, c'", 60),
        ("time<2024-03-14", int((TIMES < "2024-03-14").sum())),
    ],
)
def test_where(where, kept, split_of):
    log = text(n=LOG.index % 10 * 1.0, kind=["A", "b, c"] * 60, time=SECONDS)
    made = split_of(log, f"--where kind=* --split leave-one-out --where {where}").one
    assert pairs(made) == kept


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("kind!=skp", ["'skp'", "skip (60)"]),
        ("knd=skip", ["no such column", "kind="]),
        ("kind>1", ["line 2", "no number"]),
        ("__import__('os')", ["not a column"]),
    ],
)
def test_a_where_that_cannot_be_meant(where, words, split_of):
    log = text(kind=["play", "skip"] * 60)
    assert split_of(log, f"--where {shlex.quote(where)}").refused(*words)


@pytest.mark.parametrize("marker", ["NULL", "\\N", "NA", "nan"])
def test_among_numbers_a_marker_is_no_user(marker, split_of):
    made = split_of(text() + "".join(f"{marker},{500 + i}\n" for i in range(9))).one
    assert (made["id"], made["dropped"]) == (split_of(text()).one["id"], {"no user or no item": 9})


def test_among_words_a_marker_is_an_id_unless_it_dwarfs_the_others(split_of):
    log = text(user_id="u" + LOG.user_id.astype(str))
    assert split_of(log + "NA,500\n").one["counts"]["users"] == 13
    assert split_of(log + "NA,500\n" * 30).refused("'NA'", "30 rows")
    assert split_of(log + "guest,500\n" * 30).refused("'guest'", "30 rows")
    log += "NULL,500\n"
    assert split_of(log).refused("line 122", "--where 'user_id!=NULL'", "--where 'user_id=*'")
    assert split_of(log, "--where user_id!=NULL").one["counts"]["users"] == 12
    assert split_of(log, "--where user_id=*").one["counts"]["users"] == 13


def test_a_whole_number_with_a_point_is_the_same_node(split_of):
    def nodes(spelling):
        ring = "".join(f"{n} {spelling.format((n + 1) % 20)}\n" for n in range(20))
        return split_of(ring, "--task link").one["counts"]["nodes"]

    assert (nodes("{}"), nodes("{}.0"), nodes("{:03}")) == (20, 20, 40)


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (text(header=False, item_id=TIMES, place=LOG.item_id), ["column 2 holds times", "time=2"]),
        (text(header=False, item_id=SECONDS), ["column 2", "hardly the item"]),
        (LOG.to_csv(header=False), ["column 1", "hardly the user"]),
        (text(item_id=LOG.index), ["item_id", "hardly the item"]),
        (pd.crosstab(LOG.user_id, "p" + LOG.item_id.astype(str)).to_csv(), ["matrix"]),
        (pd.crosstab(LOG.user_id, LOG.item_id).to_csv(header=False, index=False), ["matrix"]),
        ("user,artist_id,track_id\n1,2,3\n", ["item=artist_id", "item=track_id"]),
        (text(signed_up=TIMES), ["time=signed_up", "--split random"]),
        (text(created_utc=SECONDS), ["time=created_utc", "--split random"]),
        (text(time_ms=LOG.index * 1.5, date=TIMES), ["time=date", "time=time_ms"]),
        (text(date=TIMES.dt.date, tm=TIMES.dt.time), ["time=date+tm", "time=date."]),
        (text(day=TIMES.dt.day, time=TIMES.dt.strftime("%H%M")), ["time=day+time", "time=time"]),
        (text(LOG[:9], header=False) + text(LOG[9:]), ["rows above its header"]),
    ],
    ids=range(13),
)
def test_implausible_or_doubtful_roles(log, words, split_of):
    assert split_of(log).refused(*words)


@pytest.mark.parametrize(
    "log",
    [
        text(date=TIMES.dt.date, time=TIMES.dt.strftime("%H%M").astype(int)),
        text(time=TIMES.dt.strftime("%I:%M %p"), day=TIMES.dt.strftime("%d %b %Y")),
        text(date=TIMES.dt.strftime("%Y%m%d"), hourmin=TIMES.dt.strftime("%H%M")),
        text(date=TIMES.dt.date, time=SECONDS),
        text(timestamp=SECONDS * np.where(YES, 1000, 1)),
        text(header=False, time=SECONDS),
        text(header=False, time=TIMES).replace(",", " "),
    ],
    ids=["hhmm", "spelt", "numbers", "finer", "mixed units", "third column", "spaces"],
)
def test_the_clock(log):
    Path("a.csv").write_text(log)
    assert rows_of("a.csv", times="yes")[0]["time"].rank().tolist() == TIMES.rank().tolist()


@pytest.mark.parametrize("columns", ["time=day+time", "time=time"])
def test_a_named_time_of_day_gets_its_day(columns):
    days = {"day": TIMES.dt.day} if "+" in columns else {"date": TIMES.dt.date}
    Path("a.csv").write_text(text(**days, time=TIMES.dt.strftime("%H%M")))
    times = rows_of("a.csv", times="yes", columns=columns)[0]["time"]
    assert times.rank().tolist() == TIMES.rank().tolist()


def with_times(made, log):
    log = log.astype({"user_id": str, "item_id": str})
    return made.merge(log, left_on=["user", "item"], right_on=["user_id", "item_id"])


def test_a_small_log_holds_out_each_users_latest_pairs():
    log = LOG.assign(time=TIMES)
    made = api.split(log, ratios=(0.5, 0.2, 0.3))
    assert (made.attrs["protocol"]["split"], made.attrs["test_users"]) == ("per-user", 12)
    for _, own in with_times(made, log).sort_values("time").groupby("user"):
        assert own["part"].tolist() == ["train"] * 5 + ["valid"] * 2 + ["test"] * 3


@pytest.mark.parametrize(("users", "kind"), [(199, "per-user"), (200, "temporal")])
def test_a_log_is_split_at_one_date_if_that_tests_200_users(users, kind):
    rows = [(u, (u + t) % 30, t) for u in range(users) for t in range(10)]
    made = api.split(pd.DataFrame(rows, columns=["user", "item", "time"]))
    assert (made.attrs["protocol"]["split"], made.attrs["test_users"]) == (kind, users)


@pytest.mark.parametrize(
    "times", [TIMES, SECONDS, SECONDS * 1000, TIMES.dt.strftime("%Y%m%d").astype(int)], ids=range(4)
)
def test_cut(times):
    made = api.split(LOG.assign(time=times), cut="2024-03-15,2024-03-17")
    rows = with_times(made, LOG.assign(time=TIMES))
    expected = np.select(
        [rows.time >= "2024-03-17", rows.time >= "2024-03-15"], ["test", "valid"], "train"
    )
    assert len(rows) == 120 and (rows["part"] == expected).all()


def test_one_cut_validates_on_the_latest_pairs_before_it(split_of):
    rows = with_times(api.split(LOG.assign(time=TIMES), cut="2024-03-17"), LOG.assign(time=TIMES))
    assert list(rows.sort_values("time")["part"].unique()) == ["train", "valid", "test"]
    assert ((rows["part"] == "test") == (rows.time >= "2024-03-17")).all()
    assert split_of(text(time=SECONDS), "--cut 2025-01-01").refused("2024-03-10 00:00:00 to")
    assert split_of(text(time=SECONDS), "--cut 01/02/2024").refused("not a date")


def test_pairs_after_the_cut_lift_nobody_over_min_interactions(split_of):
    late = "".join(f"{100 + u},999,2024-03-{10 + 7 * bool(u)}\n" for u in range(5))
    made = split_of(text(time=TIMES) + late, "--cut 2024-03-17 --min-interactions 2").one
    assert made["counts"]["items"] == 17


def test_the_order_of_the_rows_as_time():
    made = api.split(LOG, columns="time=row")
    last = LOG.groupby("user_id").tail(1).astype(str)
    assert made[made.part == "test"][["user", "item"]].values.tolist() == last.values.tolist()


def test_a_graph_with_times_holds_out_its_latest_edges(capsys):
    edges = pd.DataFrame([(n, (n + 1) % 30, n) for n in range(30)], columns=["src", "dst", "ts"])
    made = api.split(edges, task="link")
    assert set(made[made.part == "test"]["target"]) == set(map(str, range(25, 30)))
    assert "100% of the test pairs have a node with no training pair" in capsys.readouterr().err


def test_splits_by_time_are_not_passed_off_as_several(split_of):
    log = text(time=LOG.index % 3)
    assert split_of(log, "--splits 2").refused("--split random")
    assert len(split_of(log, "--splits 2 --split random").lines) == 2


def test_what_was_read_is_said_also_from_the_cache(split_of, cli):
    log = text(header=False) + "100,500\n"
    first = split_of(log).err
    for words in (
        "121 rows",
        "user = column 1 ('100')",
        "--columns",
        "1 (repeated pair)",
        "random",
    ):
        assert words in first
    assert split_of(log).err == first
    assert cli("train --dataset data.csv --model most-popular").err.count(first) == 1


def test_a_study_takes_the_options_and_finds_a_pattern_beside_it(cli):
    Path("logs").mkdir()
    log = text(time=TIMES, event=np.where(YES, "écoute", "skip"))
    Path("logs/a.csv").write_text(log, "latin-1")
    entry = "name: '*.csv', where: event=écoute, encoding: latin-1, cut: 2024-03-17"
    study = f"datasets: [{{{entry}}}]\nmodels: [most-popular]\nsamplers: []\n"
    Path("logs/s.yaml").write_text(study, "utf-8")
    outcome = cli("reproduce logs/s.yaml --dry-run")
    assert (
        outcome.code == 0 and "48 (not event=écoute)" in outcome.err and "temporal" in outcome.err
    )
