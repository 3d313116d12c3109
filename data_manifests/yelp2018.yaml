summary: Yelp reviews of 2018, in LightGCN's split; validation is cut from its training pairs
task: recommend
split: published
licence: None stated by the publisher; Yelp's own terms bar redistribution
citation: >-
  He et al., LightGCN: Simplifying and Powering Graph Convolution Network for Recommendation,
  SIGIR 2020.
downloads:
  - name: train.txt
    url: https://raw.githubusercontent.com/gusye1234/LightGCN-PyTorch/947ca2b3b1d2d3545b114145710cb06c4e57b3d2/data/yelp2018/train.txt
  - name: test.txt
    url: https://raw.githubusercontent.com/gusye1234/LightGCN-PyTorch/947ca2b3b1d2d3545b114145710cb06c4e57b3d2/data/yelp2018/test.txt
layouts:
  - reader: text-parts
    options: {format: adjacency}
    files:
      train.txt: sha256:1e9568725a9e833d0ac3bae01c94cd95367f73b3bb6104fd26b5f65ea5054093
      test.txt: sha256:9cd9b37926cd1447a06625ffa7914527573fb097c10cb0bbdb1d1b8ded3742fe
counts: {users: 31668, items: 38048, train: 1237259, test: 324147}
content: "ca7258d7cd325946"
