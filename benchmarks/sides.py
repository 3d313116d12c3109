"""The trainers that speed.py sets side by side. Each can time an epoch and give its test score."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from torch.nn.functional import softplus

from negbench.core.registry import TASKS
from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.studies.configs import SplitFacts, resolve
from negbench.training.assembly import build_trainer


def task_of(dataset, device="cpu", **request):
    split, _ = prepare(DataRequest(dataset=dataset, **request))
    return TASKS.load(split.task)(split, torch.device(device))


class Negbench:
    def __init__(self, task, model, sampler, settings, preset=None):
        never_validated = {"epochs": 10**6, "eval_every": 10**6}
        config, obstacle = resolve(
            SplitFacts.of(task), model, sampler, None, preset, [never_validated, settings]
        )
        assert not obstacle, obstacle
        self.task, self.trainer = task, build_trainer(task, config, seed=0)

    def epoch(self):
        started = time.perf_counter()
        self.trainer.run_epoch()
        return time.perf_counter() - started

    @torch.no_grad()
    def score(self, metric):
        return self.task.evaluate(self.trainer.model.eval().encode(), "test", [metric])[metric]


class RecBole:
    """In a process of its own, which sleeps while the other side is timed."""

    def __init__(self, python, task, case):
        self.folder = tempfile.TemporaryDirectory()
        data = Path(self.folder.name) / "split"
        data.mkdir()
        for part, frame in task.split.frames().items():
            header = ["user_id:token", "item_id:token"]
            frame.to_csv(data / f"split.{part}.inter", sep="\t", index=False, header=header)
        self.process = subprocess.Popen(
            [python, "-W", "ignore", Path(__file__).resolve().with_name("recbole_side.py")],
            cwd=self.folder.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._ask(json.dumps(case | {"threads": torch.get_num_threads()}))

    def _ask(self, request):
        print(request, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())

    def epoch(self):
        return self._ask("epoch")

    def score(self, metric):
        assert metric == "recall@20"
        score = self._ask("test")
        self.process.communicate()
        return score


class Pyg:
    """The RANS paper's GCN as one would write it in PyG, with the normalised graph cached."""

    def __init__(self, task, lr):
        from torch_geometric import seed_everything
        from torch_geometric.nn import GCN, MLP
        from torch_geometric.utils import to_undirected

        seed_everything(0)
        self.task, self.x, self.pairs = task, task.graph.features, task.graph.edges
        self.edges = to_undirected(self.pairs.T)
        self.encoder = GCN(self.x.shape[1], 256, 2, dropout=0.2, cached=True)
        self.decoder = MLP([256, 256, 1], dropout=0.3, norm=None)
        self.model = torch.nn.ModuleList([self.encoder, self.decoder]).to(task.device)
        self.optimiser = torch.optim.Adam(self.model.parameters(), lr)

    def _scores(self, *sets):
        z = self.encoder(self.x, self.edges)
        return [self.decoder(z[pairs[:, 0]] * z[pairs[:, 1]])[:, 0] for pairs in sets]

    def epoch(self):
        from torch_geometric.utils import negative_sampling

        started = time.perf_counter()
        negatives = negative_sampling(self.edges, len(self.x), len(self.pairs)).T
        positive, negative = self._scores(self.pairs, negatives)
        self.optimiser.zero_grad()
        loss = softplus(-positive).mean() + softplus(negative).mean()
        loss.backward()
        self.optimiser.step()
        loss.item()
        return time.perf_counter() - started

    @torch.no_grad()
    def score(self, metric):
        self.model.eval()
        positive, negative = self._scores(*map(self.task.tensor, ("test", "test_negatives")))
        to_beat = negative.topk(int(metric.removeprefix("hits@"))).values[-1]
        return (positive > to_beat).float().mean().item()
