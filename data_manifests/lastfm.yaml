summary: KGAT's Last.fm listens, merged and split anew as in the Ground-Up paper
task: recommend
split: random
ratios: [0.7, 0.15, 0.15]
licence: Research use only, with citation; no redistribution or commercial use without permission
citation: >-
  Wang et al., KGAT: Knowledge Graph Attention Network for Recommendation, KDD 2019.
downloads:
  - name: train.txt
    url: https://raw.githubusercontent.com/xiangwang1223/knowledge_graph_attention_network/c03737be46ac26a0b5431efe149828e982ffbbfb/Data/last-fm/train.txt
  - name: test.txt
    url: https://raw.githubusercontent.com/xiangwang1223/knowledge_graph_attention_network/c03737be46ac26a0b5431efe149828e982ffbbfb/Data/last-fm/test.txt
layouts:
  # The number of distinct pairs is not published, so only the checksums tell a whole copy.
  - reader: text-parts
    exact: true
    options: {format: adjacency, merge: true}
    files:
      train.txt: git-blob:905779bf273225caa33049cef2b6cf9b923bd139
      test.txt: sha256:bb79750f3a034e5ce5bc4aa8541cdc9d456ea51158f0059f84167942bd9837b2
counts: {users: 23566, items: 48123}
