"""Every method's name. Classes are imported only when a run needs them."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from negbench.errors import InputError, unknown


@dataclass(frozen=True)
class Registry:
    kind: str
    package: str
    entries: dict[str, tuple[str, str]]  # name: (module:Class, summary)
    aliases: dict[str, str] = field(default_factory=dict)
    ambiguous: dict[str, str] = field(default_factory=dict)

    def canonical(self, given: str) -> str:
        name = given.strip().lower()
        if name in self.ambiguous:
            raise InputError(self.ambiguous[name])
        name = self.aliases.get(name, name)
        if name not in self.entries:
            raise unknown(self.kind, given, self.entries)
        return name

    def load(self, name: str) -> Any:
        module, _, attribute = self.entries[self.canonical(name)][0].partition(":")
        return getattr(import_module(f"{self.package}.{module}"), attribute)


SAMPLERS = Registry(
    "sampler",
    "negbench.samplers",
    {
        "uniform": ("uniform:Uniform", "Any non-neighbour of the anchor, all equally likely"),
        "popularity": ("popularity:Popularity", "In proportion to a power of the degree"),
        "in-batch": ("in_batch:InBatch", "The other positives of the batch"),
        "dns": ("dns:Dns", "The highest-scoring of a pool of uniform candidates"),
        "mixgcf": ("mixgcf:MixGcf", "Hard candidates mixed with the positive, layer by layer"),
        "unbiased": ("unbiased:Unbiased", "Ground-Up, for unbiased observations"),
        "debiased": ("debiased:Debiased", "Ground-Up, with a class prior and learned propensities"),
    },
    aliases={"rns": "uniform", "usns": "uniform"},
    ambiguous={
        "pns": "'pns' is 'popularity' in the Ground-Up paper and 'feature-similarity' in the RANS "
        "paper. Name the one you mean."
    },
)

MODELS = Registry(
    "model",
    "negbench.models",
    {
        "mf": ("mf:MatrixFactorisation", "Matrix factorisation"),
        "lightgcn": ("lightgcn:LightGcn", "Embeddings averaged over hops of the user-item graph"),
        "most-popular": ("most_popular:MostPopular", "Reference: items by training count"),
        "ease": ("ease:Ease", "Reference: a closed-form item-item model"),
    },
)

LOSSES = Registry(
    "loss",
    "negbench.losses",
    {
        "bpr": ("bpr:Bpr", "Logistic loss on the gap between the positive and each negative"),
        "bce": ("bce:Bce", "Binary cross-entropy on each score"),
        "softmax": ("softmax:Softmax", "Sampled softmax, with optional cosine and temperature"),
        "hinge": ("hinge:Hinge", "A margin between the positive and each negative"),
    },
)

TASKS = Registry(
    "task",
    "negbench.tasks",
    {"recommend": ("recommend:Recommend", "Rank all unseen items for each user")},
)
