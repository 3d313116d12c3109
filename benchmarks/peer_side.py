"""implicit's ALS or Cornac's BPR, for time_to_quality.py. It runs in their own environment.

Both have 64 dimensions. Each stretch of training leaves a file of its seconds so far and its rows.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits


def als(liked, threads, stretches=20, alpha=3, penalty=60):
    from implicit.cpu.als import AlternatingLeastSquares

    threadpool_limits(1, "blas")  # as implicit asks
    model = AlternatingLeastSquares(
        64, penalty, alpha, iterations=int(stretches), num_threads=threads, random_state=0
    )
    found, started = [], time.perf_counter()

    def after_a_sweep(*_):
        rows = np.concatenate([model.user_factors, model.item_factors])
        found.append((time.perf_counter() - started, rows))

    model.fit(liked, show_progress=False, callback=after_a_sweep)
    return found


def bpr(liked, threads, stretches=15, epochs=20, lr=0.02, penalty=0.005):
    from cornac.data import Dataset
    from cornac.models import BPR

    warnings.filterwarnings("ignore", "Model is already fitted")
    users, items = liked.nonzero()
    numbering = ({n: n for n in range(size)} for size in liked.shape)
    data = Dataset(*liked.shape, *numbering, (users, items, np.ones(len(users))))
    # With a seed, Cornac would keep to one thread.
    model = BPR(k=64, max_iter=int(epochs), learning_rate=lr, lambda_reg=penalty)
    model.num_threads, seconds = threads, 0
    for _ in range(int(stretches)):
        started = time.perf_counter()
        model.fit(data)  # it goes on from the factors that it has
        seconds += time.perf_counter() - started
        biases = np.r_[np.ones(liked.shape[0]), model.i_biases]
        yield seconds, np.c_[np.concatenate([model.u_factors, model.i_factors]), biases]


if __name__ == "__main__":
    peer, folder, threads, *settings = sys.argv[1:]
    given = np.load(Path(folder, "train.npz"))
    liked = csr_matrix((np.ones(len(given["pairs"]), np.float32), given["pairs"].T), given["shape"])
    settings = {key: float(value) for key, value in (each.split("=") for each in settings)}
    for n, (seconds, rows) in enumerate(globals()[peer](liked, int(threads), **settings)):
        np.savez(Path(folder, f"{n:04}.npz"), seconds=seconds, rows=rows.astype(np.float32))
