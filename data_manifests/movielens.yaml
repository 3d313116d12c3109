summary: MovieLens-1M, ratings of 4 and 5, in the SRNS split that the Ground-Up paper uses
task: recommend
split: published
licence: Research use only, with citation; no redistribution or commercial use without GroupLens's permission
citation: >-
  Harper and Konstan, The MovieLens Datasets: History and Context, TiiS 2015. Split: Ding et al.,
  Simplify and Robustify Negative Sampling for Implicit Collaborative Filtering, NeurIPS 2020.
downloads:
  - name: train.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/ml1m/train.pkl
  - name: val.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/ml1m/val.pkl
  - name: test.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/ml1m/test.pkl
layouts:
  - reader: pickled-parts
    exact: true
    files:
      train.pkl: sha256:eee17112b398bca844c83301f819d1fa4fb8e604c563a30e0b48db518cb21d58
      val.pkl: sha256:5b805de8f48fbe55765d142f82d5c1d8c7f48141e8e2b0c115701053e3f5c915
      test.pkl: sha256:cce858592d1f0c0d78392a3a9c9586e0d2a35770d1aae3f1a5938cf884569dbd
  - reader: text-parts
    files: {train.tsv: null, valid.tsv: null, test.tsv: null}
counts: {users: 6028, items: 3533, train: 563186, valid: 6028, test: 6028}
content: "4852c1f4190f5814"
