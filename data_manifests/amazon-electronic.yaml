summary: Amazon 2014 reviews of electronics, in IR-Benchmark's split; validation is cut from its training pairs
task: recommend
split: published
licence: None stated by the publisher
citation: >-
  He and McAuley, Ups and Downs, WWW 2016. Split: Yang et al., Breaking the Top-K Barrier, KDD 2025.
downloads:
  - name: proc.zip
    url: https://raw.githubusercontent.com/Tiny-Snow/IR-Benchmark-Dataset/18bbbe892301c6013579ae70f3cab9d666878e23/data_iid/amazon2014-electronic/proc.zip
    members: {train.tsv: train.tsv, test.tsv: test.tsv}
layouts:
  - reader: text-parts
    options: {columns: "user=user_procid,item=item_procid"}
    files:
      train.tsv: sha256:2f3f8287d90ec81896d8eb5a1fe4faed6d0feb516cc6560c6c5f99cc960770c3
      test.tsv: sha256:7a8a5936c1ceec34c531ca2bed925250a3ff0d8596fc3bb95e99bf5a90715d85
counts: {users: 13455, items: 8360, train: 182398, test: 52123}
content: "e0a03b9491a080a1"
