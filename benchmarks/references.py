"""`ials` beside the implicit library (pip install implicit), on MovieLens.

python benchmarks/references.py
"""

import time
from functools import partial

import numpy as np
import torch
from scipy.sparse import csr_matrix

from negbench import api
from negbench.data.splits.split import stored_split
from negbench.models.recommend.ials import Ials
from negbench.models.view import View
from negbench.tasks.recommend.task import Recommend


def task_of(dataset):
    return Recommend(stored_split(api.split(dataset).attrs["id"]), torch.device("cpu"))


def show(name, task, fit):
    started = time.process_time()
    model = fit()
    seconds = time.process_time() - started
    scores = task.evaluate(model, "test", ["recall@20", "ndcg@20"])
    print(name, *(f"{k} {100 * v:.2f}" for k, v in scores.items()), f"fitted in {seconds:.2f} s")


def ials(alpha=3, penalty=60):
    """implicit weighs training pairs by alpha and the others by 1, with one penalty for all."""
    from implicit.cpu.als import AlternatingLeastSquares

    task = task_of("movielens")
    graph = task.graph
    users, items = graph.edges.T.numpy()
    liked = csr_matrix((np.ones(len(users), np.float32), (users, items - graph.first_target)))
    liked.resize(graph.n_anchors, graph.n_targets)

    def theirs(sweeps):
        model = AlternatingLeastSquares(
            64,
            penalty,
            alpha,
            iterations=sweeps,
            num_threads=torch.get_num_threads(),
            random_state=0,
        )
        model.fit(liked, show_progress=False)
        rows = np.concatenate([model.user_factors, model.item_factors])
        return View(torch.from_numpy(rows), graph.first_target)

    same = {"unobserved": 1 / (alpha - 1), "l2": penalty / alpha, "scaling": 0}
    for sweeps in (12, 12, 12, 60):
        show(f"implicit, {sweeps} sweeps:", task, partial(theirs, sweeps))
        show("ials, the same loss:", task, partial(Ials, Ials.Config(sweeps=sweeps, **same), graph))
    show("ials, its defaults", task, lambda: Ials(Ials.Config(), graph))


if __name__ == "__main__":
    ials()
