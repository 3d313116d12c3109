"""Every method's name. Classes are imported only when a run needs them."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from negbench.core import plugins
from negbench.errors import InputError, unknown


@dataclass(frozen=True)
class Registry:
    kind: str
    package: str
    entries: dict[str, tuple[str, str]]  # name: (module:Class, summary)
    aliases: dict[str, str] = field(default_factory=dict)
    ambiguous: dict[str, str] = field(default_factory=dict)
    plug_in_base: str | None = None  # module:Class of what users may subclass

    @property
    def names(self) -> list[str]:
        installed = plugins.installed(self.package) if self.plug_in_base else {}
        return list(dict.fromkeys([*self.entries, *installed]))

    def canonical(self, given: str) -> str:
        if self.plug_in_base and plugins.is_file_name(given):
            return given.strip().removeprefix("./")
        name = given.strip().lower()
        if name in self.ambiguous:
            raise InputError(self.ambiguous[name])
        name = self.aliases.get(name, name)
        if self.plug_in_base and name.endswith(".py"):
            raise InputError(f"Name the class as well: {given}:ClassName.")
        if name not in self.entries and name not in self.names:
            raise unknown(self.kind, given, self.names)
        return name

    def load(self, name: str) -> Any:
        name = self.canonical(name)
        if name in self.entries:
            return self._own(self.entries[name][0])
        assert self.plug_in_base
        kind, base = plugins.load(self.package, name)[0], self._own(self.plug_in_base)
        if not (isinstance(kind, type) and issubclass(kind, base)):
            raise InputError(f"{name} is not a subclass of {base.__module__}.{base.__name__}.")
        if missing := sorted(kind.__abstractmethods__):  # type: ignore[attr-defined]
            raise InputError(f"{name} has no method {missing[0]!r}.")
        return kind

    def plug_in_code(self, name: str) -> str | None:
        """A fingerprint of a plug-in's source, or None for any other text."""
        foreign = plugins.is_file_name(name) or (name not in self.entries and name in self.names)
        return plugins.load(self.package, name)[1] if foreign else None

    def _own(self, address: str) -> Any:
        module, _, attribute = address.partition(":")
        return getattr(import_module(f"{self.package}.{module}"), attribute)


SAMPLERS = Registry(
    "sampler",
    "negbench.samplers",
    {
        "uniform": ("fixed.uniform:Uniform", "Any non-neighbour of the anchor, all equally likely"),
        "uniform-pairs": ("fixed.uniform_pairs:UniformPairs", "Any pair that is not an edge"),
        "popularity": ("fixed.popularity:Popularity", "In proportion to a power of the degree"),
        "in-batch": (
            "fixed.in_batch:InBatch",
            "The batch's other positives, and perhaps uniform ones",
        ),
        "logq": ("logq:LogQ", "In-batch, corrected for popularity"),
        "random-walk": ("fixed.random_walk:RandomWalk", "As often as random walks visit"),
        "feature-similarity": (
            "fixed.feature_similarity:FeatureSimilarity",
            "By the features' cosine",
        ),
        "sensei": ("fixed.sensei:Sensei", "Widens the positives by proximity, then orders them"),
        "full": ("fixed.full:Full", "Every non-neighbour; no sampling"),
        "dns": ("hard.dns:Dns", "The highest-scoring of a pool of uniform candidates"),
        "ahns": ("hard.ahns:Ahns", "A candidate whose hardness suits the positive's score"),
        "srns": ("hard.srns:Srns", "Remembered hard candidates whose score wavers"),
        "mcns": ("hard.mcns:Mcns", "Markov chains that follow the model's scores"),
        "mixgcf": ("hard.mixgcf:MixGcf", "Hard candidates mixed with the positive, layer by layer"),
        "irgan": ("learned.irgan:Irgan", "An adversarial generator over all targets"),
        "nmrn": ("learned.nmrn:Nmrn", "An adversarial generator over a uniform pool"),
        "unbiased": ("unbiased:Unbiased", "Ground-Up, for unbiased observations"),
        "debiased": ("debiased:Debiased", "Ground-Up, with a class prior and learned propensities"),
        "rans": ("hard.rans:Rans", "One pool, whose easy negatives make way for hard ones"),
    },
    aliases={
        "rns": "uniform",
        "usns": "uniform",
        "uns": "uniform-pairs",
        "rwns": "random-walk",
    },
    plug_in_base="base:Sampler",
    ambiguous={
        "pns": "'pns' is 'popularity' in the Ground-Up paper and 'feature-similarity' in the RANS "
        "paper. Name the one you mean."
    },
)

MODELS = Registry(
    "model",
    "negbench.models",
    {
        "mf": ("recommend.mf:MatrixFactorisation", "Matrix factorisation"),
        "lightgcn": (
            "recommend.lightgcn:LightGcn",
            "Embeddings averaged over hops of the user-item graph",
        ),
        "gcn": ("link.gcn:Gcn", "Graph convolutions, with an MLP or dot-product decoder"),
        "sage": ("link.sage:Sage", "GraphSAGE, with the same decoders"),
        "gat": ("link.gat:Gat", "Graph attention, with the same decoders"),
        "seal": ("link.seal:Seal", "A GNN on the labelled subgraph around each pair"),
        "neo-gnn": ("link.neo_gnn:NeoGnn", "A GCN mixed with a learned overlap of neighbourhoods"),
        "elph": ("link.elph:Elph", "A GCN beside counts of nodes by their distances from the pair"),
        "buddy": ("link.buddy:Buddy", "The same counts, beside features that are propagated once"),
        "grace": (
            "contrastive.grace:Grace",
            "A GCN trained to match two corrupted views of the graph",
        ),
        "gca": ("contrastive.gca:Gca", "GRACE that spares central edges and features"),
        "most-popular": (
            "recommend.most_popular:MostPopular",
            "Reference: items by training count",
        ),
        "ease": ("recommend.ease:Ease", "Reference: a closed-form item-item model"),
        "common-neighbours": ("link.heuristics:CommonNeighbours", "Reference: their number"),
        "adamic-adar": ("link.heuristics:AdamicAdar", "Reference: the same, by 1 / log degree"),
        "resource-allocation": ("link.heuristics:ResourceAllocation", "Reference: by 1 / degree"),
        "raw-features": (
            "contrastive.raw_features:RawFeatures",
            "Reference: the probe on the features alone",
        ),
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
    {
        "recommend": ("recommend.task:Recommend", "Rank all unseen items for each user"),
        "link": ("link.task:Link", "Tell held-out edges from pairs that are not edges"),
        "node": ("node.task:Node", "Learn without labels, then classify nodes with a linear probe"),
    },
)
