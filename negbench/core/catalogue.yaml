# Every built-in name. What ties one part to another stands here, so that no part's code has to.
#
#   code      module:Class, within the package of its kind
#   loss      a sampler's default, for every task or by task
#   sampler   a loss's default, if the task's will not do
#   recipe    a paper's method: this sampler with this loss and no other. It answers for the
#             settings of both
#   citation  a recipe's paper, if that is not its loss's
#   refines   losses whose names also select it and reach its settings
#   set       defaults for the rest of the run, with keys as for --set
#   by_targets, by_edges
#             the same, as values at sizes of the data. Between them a value follows a power of the
#             size, and beyond them it stays. They win over the other parts' defaults
#   search    what `tune` tries beside the class's own; a mapping is a Range
#   untuned   what it leaves alone on this task
#   references  a task's models without negatives, of which its tables show the best
#   shortlist   the model, and its methods, that `compare` tries where no rows are shipped

sampler:
  uniform:
    code: fixed.uniform:Uniform
    summary: Any non-neighbour of the anchor, all equally likely
    aliases: [rns, usns]
  uniform-pairs:
    code: fixed.uniform_pairs:UniformPairs
    summary: Any pair that is not an edge
    aliases: [uns]
  popularity:
    code: fixed.popularity:Popularity
    summary: In proportion to a power of the degree
    aliases: [pns]
  in-batch:
    code: fixed.in_batch:InBatch
    summary: The batch's other positives, and perhaps uniform ones
    loss: softmax
    set: {softmax.cosine: true}
    search: {softmax.temperature: {low: 0.1, high: 0.5, log: true}, rank_by: [cosine, score]}
  logq:
    code: fixed.in_batch:InBatch
    summary: In-batch, corrected for popularity
    recipe: true
    loss: logq
    search: {model.unit_length: [false, true]}
  mixed:
    code: fixed.in_batch:InBatch
    summary: In-batch and uniform, corrected for the mixture's law
    citation: Yang et al. 2020
    recipe: true
    loss: logq
    set: {sampler.uniform: 128, logq.form: corrected}
  shared:
    code: fixed.shared:Shared
    summary: One uniform set for the whole batch
    loss: softmax
    set: {softmax.cosine: true}
    search: {softmax.temperature: {low: 0.05, high: 0.3, log: true}}
  random-walk:
    code: fixed.random_walk:RandomWalk
    summary: As often as random walks visit
    aliases: [rwns]
  feature-similarity:
    code: fixed.feature_similarity:FeatureSimilarity
    summary: By the features' cosine
    aliases: [pns]
  sensei:
    code: fixed.sensei:Sensei
    summary: Widens the positives by proximity, then orders them
    set: {mf.unit_length: true, lightgcn.unit_length: true}
  full:
    code: fixed.full:Full
    summary: Every non-neighbour; no sampling
    loss: softmax
    search: {softmax.temperature: {low: 0.5, high: 2.0, log: true}}
  dns:
    code: hard.dns:Dns
    summary: The highest-scoring of a pool of uniform candidates
  ahns:
    code: hard.ahns:Ahns
    summary: A candidate whose hardness suits the positive's score
  srns:
    code: hard.srns:Srns
    summary: Remembered hard candidates whose score wavers
  mcns:
    code: hard.mcns:Mcns
    summary: Markov chains that follow the model's scores
    loss: {recommend: hinge}  # on graphs, the RANS paper's BCE
    search: {hinge.margin: {low: 0.1, high: 1.0, log: true}}
  warp:
    code: hard.warp:Warp
    summary: The first draw within the margin, weighted by how soon it came
    loss: hinge
  mixgcf:
    code: hard.mixgcf:MixGcf
    summary: Hard candidates mixed with the positive, layer by layer
  irgan:
    code: learned.irgan:Irgan
    summary: An adversarial generator over all targets
    loss: bce
  nmrn:
    code: learned.nmrn:Nmrn
    summary: An adversarial generator over a uniform pool
  unbiased:
    code: fixed.uniform:Uniform
    summary: Ground-Up, for unbiased observations
    citation: Negative Sampling from the Ground Up
    recipe: true
    loss: softmax
    set: {sampler.k: 8}
    search: {softmax.tau: {low: 1.0, high: 64.0, log: true}}
  debiased:
    code: fixed.uniform:Uniform
    summary: Ground-Up, with a class prior and learned propensities
    recipe: true
    loss: debiased
    set: {sampler.k: 8}
  recommended:
    code: fixed.shared:Shared
    summary: The best that we found, which is BSL on shared negatives
    recipe: true
    loss: bsl
    set: {mf.init_std: 0.1, l2: 0.0, lr: 0.015, momentum: 0.0, schedule: cosine, eval_every: 5,
      patience: 30}
    by_targets:
      bsl.r: {3500: 1.05, 41000: 1.2}
      epochs: {3500: 30, 41000: 50}
    by_edges:
      bsl.temperature: {35000: 0.28, 730000: 0.1}
      batch_size: {16384: 256, 262144: 4096}
  directau:
    code: fixed.nothing:Nothing
    summary: No negatives; the loss spreads the batch over the sphere
    recipe: true
    loss: directau
  rans:
    code: hard.rans:Rans
    summary: One pool, whose easy negatives make way for hard ones

loss:
  bpr:
    code: bpr:Bpr
    summary: Logistic loss on the gap between the positive and each negative
  bce:
    code: bce:Bce
    summary: Binary cross-entropy on each score
  gbce:
    code: gbce:Gbce
    summary: BCE with the positive weighted for the share of the negatives that is drawn
  softmax:
    code: softmax:Softmax
    summary: Sampled softmax, with optional cosine and temperature
  hinge:
    code: hinge:Hinge
    summary: A margin between the positive and each negative
  logq:
    code: logq:LogQ
    summary: The softmax, corrected for the chance of each draw
    refines: [softmax]
  debiased:
    code: debiased:Debiased
    summary: The softmax, reweighted by a class prior and learned propensities
  bsl:
    code: bsl:Bsl
    summary: The cosine softmax without its positive, with a weight on the negatives' term
  ccl:
    code: ccl:Ccl
    summary: Pulls the positive's cosine to 1, and the negatives' below a margin
  directau:
    code: directau:DirectAu
    summary: Alignment and uniformity, with no negatives
    sampler: directau
  psl:
    code: psl:Psl
    summary: The cosine softmax with a gentler function than exp
  sl-at-k:
    code: sl_at_k:SlAtK
    summary: The cosine softmax, weighted towards the top K

model:
  mf:
    code: recommend.mf:MatrixFactorisation
    summary: Matrix factorisation
  lightgcn:
    code: recommend.lightgcn:LightGcn
    summary: Embeddings averaged over hops of the user-item graph
  sasrec:
    code: sequential.sasrec:SasRec
    summary: Causal self-attention over a user's history
  gcn:
    code: link.gcn:Gcn
    summary: Graph convolutions, with an MLP or dot-product decoder
  sage:
    code: link.sage:Sage
    summary: GraphSAGE, with the same decoders
  gat:
    code: link.gat:Gat
    summary: Graph attention, with the same decoders
  seal:
    code: link.seal:Seal
    summary: A GNN on the labelled subgraph around each pair
  neo-gnn:
    code: link.neo_gnn:NeoGnn
    summary: A GCN mixed with a learned overlap of neighbourhoods
  elph:
    code: link.elph:Elph
    summary: A GCN beside counts of nodes by their distances from the pair
  buddy:
    code: link.buddy:Buddy
    summary: The same counts, beside features that are propagated once
  ncn:
    code: link.ncn:Ncn
    summary: One propagation, beside the sum of the pair's common neighbours
  grace:
    code: contrastive.grace:Grace
    summary: A GCN trained to match two corrupted views of the graph
  gca:
    code: contrastive.gca:Gca
    summary: GRACE that spares central edges and features
  most-popular:
    code: recommend.most_popular:MostPopular
    summary: "Reference: items by training count"
  markov:
    code: sequential.markov:Markov
    summary: "Reference: items by how often they followed the last one"
  ease:
    code: recommend.ease:Ease
    summary: "Reference: a closed-form item-item model"
  ials:
    code: recommend.ials:Ials
    summary: "Reference: matrix factorisation on all pairs, by alternating least squares"
  gf-cf:
    code: recommend.gf_cf:GfCf
    summary: "Reference: a graph filter, perhaps sharpened as in BSPM"
  common-neighbours:
    code: link.heuristics:CommonNeighbours
    summary: "Reference: their number"
  adamic-adar:
    code: link.heuristics:AdamicAdar
    summary: "Reference: the same, by 1 / log degree"
  resource-allocation:
    code: link.heuristics:ResourceAllocation
    summary: "Reference: by 1 / degree"
  raw-features:
    code: contrastive.raw_features:RawFeatures
    summary: "Reference: the probe on the features alone"

task:
  recommend:
    code: recommend.task:Recommend
    summary: Rank all unseen items for each user
    set: {gbce.centred: true}
    references: [ease, ials, gf-cf]
    shortlist: {mf: [uniform, dns, recommended]}
  next-item:
    code: next_item.task:NextItem
    summary: Rank all items for what comes next in each user's history
    # A batch counts users here, and these two size theirs in pairs.
    set: {gbce.centred: true, recommended.batch_size: 128, directau.batch_size: 128}
    references: [markov]
    shortlist: {sasrec: [uniform, shared, full]}
  link:
    code: link.task:Link
    summary: Tell held-out edges from pairs that are not edges
    shortlist: {gcn: [uniform-pairs, uniform, dns, rans]}
  node:
    code: node.task:Node
    summary: Learn without labels, then classify nodes with a linear probe
    shortlist: {grace: [uniform, dns, debiased]}
    # The model has the cosine and the temperature.
    set: {softmax.cosine: false}
    untuned: [loss.temperature, model.unit_length]

# A step made of these alone is recorded as a CUDA graph. Add a name only once `make gpu` has
# passed with it: tests/test_cuda.py compares each recording with the steps that it stands for.
replayed:
  task: [recommend, link]
  model: [mf, lightgcn]
  sampler: [uniform, uniform-pairs, popularity, in-batch, logq, mixed, shared, random-walk, full,
    dns, ahns, mcns, warp, mixgcf, unbiased, directau, recommended]
  loss: [bpr, bce, softmax, hinge, logq, bsl, directau]
