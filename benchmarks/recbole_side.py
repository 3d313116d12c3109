"""RecBole's side of speed.py, run in RecBole's own environment.

It reads a case as one line of JSON, then answers "epoch" with that epoch's seconds and "test" with
Recall@20 from RecBole's own evaluator.
"""

import json
import sys
import time

import scipy.sparse
import torch
from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.trainer import Trainer
from recbole.utils import get_model, init_seed

# RecBole's LightGCN fills its matrix through a method that SciPy has dropped.
scipy.sparse.dok_matrix._update = lambda matrix, entries: matrix._dict.update(entries)

case = json.loads(input())
torch.set_num_threads(case.pop("threads"))
common = {
    "data_path": ".",
    "benchmark_filename": ["train", "valid", "test"],
    "use_gpu": False,
    "log_wandb": False,
    "metrics": ["Recall"],
    "topk": [20],
    "valid_metric": "Recall@20",
    "eval_batch_size": 2**22,
}
config = Config(case.pop("model"), "split", config_dict=common | case)
init_seed(0, reproducibility=False)
train, _, test = data_preparation(config, create_dataset(config))
model = get_model(config["model"])(config, train._dataset)
trainer = Trainer(config, model)
train.get_model(model)  # dynamic sampling scores its candidates with it
trainer.eval_collector.data_collect(train)
print(0, flush=True)

for request in sys.stdin:
    if request.strip() == "epoch":
        started = time.perf_counter()
        trainer._train_epoch(train, 0)
        print(time.perf_counter() - started, flush=True)
    else:
        print(trainer.evaluate(test, load_best_model=False)["recall@20"], flush=True)
