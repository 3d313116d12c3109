import numpy as np
import pytest
import torch

from negbench import api
from negbench.core.registry import SAMPLERS
from negbench.errors import InputError
from negbench.testing import small_split

TINY = {"data.users": 100, "data.items": 150, "data.interactions": 800}


def test_the_api_and_the_command_line_share_their_runs(train, cli):
    record = train("--sampler dns --set dns.pool=4 --json").one
    settings = TINY | {"epochs": 3, "dns.pool": 4}
    runs = api.train(sampler=["dns", "rns"], seeds=2, settings=settings, device="cpu")
    assert runs["reused"].tolist() == [True, False, False, False]
    assert runs.loc[0, ["id", "recall@20"]].tolist() == [
        record["id"],
        record["metrics"]["test"]["recall@20"],
    ]
    assert set(api.list_runs()["id"]) == set(runs["id"])
    assert api.report()["recall@20"].tolist() == [
        row["recall@20"] for row in cli("report --json").lines
    ]
    assert api.evaluate(record["id"], "recall@150")["recall@150"].item() == 1

    pairs = api.split(settings=TINY)
    assert pairs.attrs["id"] == record["split"]
    assert pairs["part"].value_counts().to_dict().items() <= record["data"]["counts"].items()


def test_a_winners_settings_give_its_validation_score():
    (winner,) = api.tune(
        sampler="dns", trials=3, settings=TINY | {"epochs": 2}, device="cpu"
    ).to_dict("records")
    run = api.train(sampler="dns", settings=TINY | winner["fixed"] | winner["set"], device="cpu")
    assert (winner["trials"], winner["valid"]["recall@20"]) == (3, run["valid_recall@20"].item())


def test_a_path_is_a_users_file_even_under_a_built_in_name(tmp_path):
    np.savetxt("cora", small_split().arrays["train"], "%d")
    assert api.split(tmp_path.joinpath("cora").relative_to(tmp_path)).attrs["origin"] == "user"


@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_every_sampler_trains_a_users_own_model(name, device):
    arrays = {
        key: torch.tensor(array, device=device) for key, array in small_split("link").arrays.items()
    }
    torch.manual_seed(0)
    both_ways = torch.cat([arrays["train"], arrays["train"].flip(1)])
    sampler = api.make_sampler(name, both_ways, 120, dim=8, features=arrays["features"])
    rows = (0.1 * torch.randn(120, 8)).to(device).requires_grad_()
    optimiser = torch.optim.Adam([rows, *sampler.co_trained_parameters()], 0.05)
    for epoch in range(15):
        for batch in sampler.batches(epoch, 256):
            optimiser.zero_grad()
            sampler.objective(batch, api.View(rows)).backward()
            optimiser.step()
        sampler.end_epoch(api.View(rows.detach()))
    positive, negative = (
        api.View(rows).score_each(*arrays[p].T) for p in ("test", "test_negatives")
    )
    assert (positive[:, None] > negative).float().mean() > 0.75


@pytest.mark.parametrize(
    ("pairs", "options", "cause"),
    [
        ([[0, 1, 2], [3, 4, 5]], {}, "transpose"),
        ([[0, 6]], {}, "0 to 5"),
        ([[0, 1]], {"n_users": 3}, "Add n_users"),
        ([[0, 1]], {"n_users": 0, "settings": {"k": 2}}, "sampler.KEY"),
        ([[0, 3], [4, 1], [1, 3]], {}, "pass n_users"),
    ],
)
def test_make_sampler_refuses_what_it_would_misread(pairs, options, cause):
    with pytest.raises(InputError, match=cause):
        api.make_sampler("uniform", torch.tensor(pairs), 6, dim=4, **options)
