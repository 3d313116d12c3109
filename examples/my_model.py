"""A model of your own: negbench train --model examples/my_model.py:XSimGcl

XSimGCL (Yu et al. 2023) is LightGCN with noise in every layer, and a contrastive term that makes
each of the batch's nodes agree with itself in one earlier layer.
"""

import torch
from torch.nn.functional import cross_entropy, normalize

from negbench.api import Capability, Count, Model, Range, View, normalised, propagate


class XSimGcl(Model):
    class Config(Model.Config):
        layers: Count = 2
        contrasted: Count = 1  # the paper's l*
        noise: float = 0.2  # epsilon
        temperature: float = 0.15
        weight: float = 0.2  # lambda

    offers = (Capability.EMBEDDINGS, Capability.DOT_PRODUCTS)
    defaults = {"lr": 0.003, "batch_size": 2048}
    search = {"lr": Range(0.001, 0.01, log=True), "weight": Range(0.01, 1.0, log=True)}

    def __init__(self, config, graph):
        super().__init__(config, graph)
        rows = torch.empty(graph.n_nodes, config.dim)
        self.rows = torch.nn.Parameter(torch.nn.init.xavier_uniform_(rows))
        self.adjacency = normalised(graph.adjacency)

    def forward(self, batch):
        layers = [self.rows]
        for _ in range(self.config.layers):
            layer = propagate(self.adjacency, layers[-1])
            if self.training:
                layer = layer + self.config.noise * layer.sign() * normalize(torch.rand_like(layer))
            layers.append(layer)
        mean, penalty = sum(layers[1:]) / self.config.layers, None
        if batch is not None:
            sides = batch.anchors.unique(), batch.positives.unique()
            earlier = layers[self.config.contrasted]
            penalty = self.config.weight * sum(self.contrast(mean[s], earlier[s]) for s in sides)
        return View(mean, self.graph.first_target, layers=[self.rows], penalty=penalty)

    def contrast(self, final, earlier):
        logits = normalize(final) @ normalize(earlier).T / self.config.temperature
        return cross_entropy(logits, torch.arange(len(logits), device=logits.device))
