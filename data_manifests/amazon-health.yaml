summary: Amazon 2014 reviews of health products, in IR-Benchmark's split; validation is cut from its training pairs
task: recommend
split: published
licence: None stated by the publisher
citation: >-
  He and McAuley, Ups and Downs, WWW 2016. Split: Yang et al., Breaking the Top-K Barrier, KDD 2025.
downloads:
  - name: proc.zip
    url: https://raw.githubusercontent.com/Tiny-Snow/IR-Benchmark-Dataset/18bbbe892301c6013579ae70f3cab9d666878e23/data_iid/amazon2014-health/proc.zip
    members: {train.tsv: train.tsv, test.tsv: test.tsv}
layouts:
  - reader: text-parts
    options: {columns: "user=user_procid,item=item_procid"}
    files:
      train.tsv: sha256:bad5594c6f86a7e33573b862e56c4a5786aba35b0ad6a75b743a359a95f01d52
      test.tsv: sha256:906b75f193149b52fd51a2dc92177cfcd9bd674067dad756e1195ba5d046a43d
counts: {users: 1974, items: 1200, train: 37784, test: 10405}
content: "f49de4ed25a572ec"
