summary: Gowalla check-ins, in LightGCN's split; validation is cut from its training pairs
task: recommend
split: published
licence: None stated by the publisher
citation: >-
  Cho, Myers and Leskovec, Friendship and Mobility, KDD 2011. Split: Wang et al., Neural Graph
  Collaborative Filtering, SIGIR 2019.
downloads:
  - name: train.txt
    url: https://raw.githubusercontent.com/gusye1234/LightGCN-PyTorch/947ca2b3b1d2d3545b114145710cb06c4e57b3d2/data/gowalla/train.txt
  - name: test.txt
    url: https://raw.githubusercontent.com/gusye1234/LightGCN-PyTorch/947ca2b3b1d2d3545b114145710cb06c4e57b3d2/data/gowalla/test.txt
layouts:
  - reader: text-parts
    options: {format: adjacency}
    files:
      train.txt: git-blob:a27782bd7a1d4d0744148dc0460ea94da74763f2
      test.txt: sha256:099a2a73924e4b754dc6efd730d764f492321b53c38eb93298850c83acf57be3
counts: {users: 29858, items: 40981, train: 810128, test: 217242}
content: "dc69a9a91df17231"
