import numpy as np
import pytest
import torch
from pytest import approx

from negbench.data.splits.split import Split
from negbench.tasks.recommend.task import Recommend


class Fixed:
    def __init__(self, scores, device):
        self.scores = torch.tensor(np.array(scores), dtype=torch.float32, device=device)

    def score_blocks(self, anchors, width):
        return self.scores[anchors].split(3, dim=1)


def task_of(marks, device):
    """`marks` (users, items) holds 1, 2 or 3 for a train, valid or test pair."""
    marks = np.array(marks)
    users, items = marks.shape
    arrays = {
        part: np.argwhere(marks == mark) + np.array([0, users])
        for mark, part in enumerate(["train", "valid", "test"], 1)
    }
    return Recommend(
        Split("recommend", [""] * (users + items), users, arrays), torch.device(device)
    )


def measure(marks, scores, metric, part="test"):
    return task_of([marks], "cpu").evaluate(Fixed([scores], "cpu"), part, [metric])[metric]


@pytest.mark.parametrize("part", ["valid", "test"])
@pytest.mark.parametrize("k", [1, 3, 20, 500])
def test_every_users_metrics_agree_with_trec_eval(k, part, device, monkeypatch):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    monkeypatch.setattr("negbench.tasks.recommend.task._CPU_TILE", 9)
    monkeypatch.setattr("negbench.tasks.recommend.task._GPU_SCORES_AT_ONCE", 500)
    random = np.random.default_rng(k)
    marks = random.choice(4, size=(50, 60), p=[0.7, 0.2, 0.04, 0.06])
    scores = random.permutation(marks.size).reshape(marks.shape)
    mark = {"valid": 2, "test": 3}[part]

    relevant, ranked = {}, {}
    for user in np.flatnonzero((marks == mark).any(1)):
        unseen = np.flatnonzero((marks[user] == 0) | (marks[user] >= mark))
        relevant[str(user)] = {str(i): 1 for i in np.flatnonzero(marks[user] == mark)}
        best = sorted(unseen, key=lambda i: -scores[user, i])[:k]
        ranked[str(user)] = {str(i): float(scores[user, i]) for i in best}
    names = {
        "recall": f"recall_{k}",
        "ndcg": f"ndcg_cut_{k}",
        "hr": f"success_{k}",
        "mrr": "recip_rank",
    }
    theirs = pytrec_eval.RelevanceEvaluator(relevant, set(names.values())).evaluate(ranked)

    metrics = [f"{name}@{k}" for name in names]
    ours = task_of(marks, device).per_user(Fixed(scores, device), part, metrics)
    for name, their_name in names.items():
        assert ours[f"{name}@{k}"].tolist() == approx([theirs[u][their_name] for u in relevant])


def test_the_ranking_and_the_ideal_list_are_both_cut_at_k():
    marks = [3, 3, 3, 0, 1]  # a, b, c, x, and a training item
    a_x_b, a_b_c = [9, 7, 1, 8, 0], [9, 8, 7, 1, 0]
    assert measure(marks, a_x_b, "ndcg@2") == approx(0.6131, abs=5e-5)
    assert measure(marks, a_x_b, "ndcg@3") == approx(0.7039, abs=5e-5)
    assert measure(marks, a_b_c, "ndcg@2") == 1


def test_recall_divides_by_all_the_test_items():
    assert measure([3, 3, 3, 0, 1], [9, 7, 1, 8, 0], "recall@2") == approx(1 / 3)


def test_test_masks_train_and_valid_but_valid_masks_only_train():
    assert measure([1, 1, 2, 3, 0], [5, 4, 3, 2, 1], "recall@1") == 1
    assert measure([1, 1, 2, 3, 0], [5, 4, 3, 2, 1], "recall@1", "valid") == 1
    assert measure([1, 1, 2, 3, 0], [5, 4, 2, 3, 1], "recall@1", "valid") == 0


def test_padding_is_never_a_hit():
    # User 1's padding (-1) would have the key of user 0's last item.
    task = task_of([[1, 0, 3], [1, 3, 1]], "cpu")
    recalls = task.per_user(Fixed([[1, 2, 3]] * 2, "cpu"), "test", ["recall@3"])
    assert recalls["recall@3"].tolist() == [1, 1]
