"""Names as papers print them."""

import re

_TITLES = """
uniform Uniform, uniform-pairs Uniform pairs, popularity Popularity, in-batch In-batch, logq LogQ,
mixed Mixed, shared Shared, random-walk Random walk, feature-similarity Feature similarity,
sensei SENSEI, full Full softmax, dns DNS, ahns AHNS, srns SRNS, mcns MCNS, warp WARP,
mixgcf MixGCF, irgan IRGAN, nmrn NMRN, unbiased Unbiased, debiased Debiased, rans RANS,
recommended Recommended, bpr BPR, bce BCE, softmax Softmax, hinge Hinge, bsl BSL, ccl CCL, psl PSL,
sl-at-k SL@K, gbce gBCE, directau DirectAU, mf MF, lightgcn LightGCN, gcn GCN, sage GraphSAGE,
gat GAT, seal SEAL, neo-gnn Neo-GNN, elph ELPH, buddy BUDDY, ncn NCN, grace GRACE, gca GCA,
sasrec SASRec, markov Markov, most-popular Most popular, ease EASE, ials iALS, gf-cf GF-CF,
common-neighbours Common neighbours, adamic-adar Adamic-Adar, raw-features Raw features,
resource-allocation Resource allocation, movielens MovieLens-1M, ml-1m ML-1M, ml-100k ML-100K,
gowalla Gowalla, yelp2018 Yelp2018, pinterest Pinterest, lastfm Last.fm, coat Coat, beauty Beauty,
amazon-health Amazon Health, amazon-electronic Amazon Electronic, amazon-photo Amazon Photo,
cora Cora, citeseer CiteSeer, pubmed PubMed, chameleon Chameleon, squirrel Squirrel, texas Texas,
cornell Cornell, wisconsin Wisconsin, wiki-cs Wiki-CS, simulated Simulated, accuracy Accuracy,
recall Recall, ndcg NDCG, hr HR, mrr MRR, auc AUC, hits Hits, expected-hits Expected Hits
"""
TITLES = dict(pair.strip().split(" ", 1) for pair in _TITLES.split(","))
TITLES["best reference"] = "Best reference"
_METRIC = re.compile(r"[a-z-]+(?=@\d)|\b(?:mrr|auc)\b")


def short(name: str) -> str:
    """A plug-in goes by its class."""
    return "+".join(re.sub(r"^\S+:(?=\w+$)", "", half) for half in name.split("+"))


def in_print(name: str) -> str:
    """Of a method, a dataset, or any text with a metric in it."""
    if name in TITLES:
        return TITLES[name]
    halves = short(name).split("+")
    if len(halves) == 2 and all(re.fullmatch(r"[\w-]+", half) for half in halves):
        return " + ".join(TITLES.get(half, half) for half in halves)
    return _METRIC.sub(lambda found: TITLES.get(found[0], found[0]), "+".join(halves))
