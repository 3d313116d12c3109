summary: MovieLens-100K, every rating taken as an interaction
task: recommend
other_task: next-item
split: leave-one-out
licence: Research use only, with citation; no redistribution or commercial use without GroupLens's permission
citation: "Harper and Konstan, The MovieLens Datasets: History and Context, TiiS 2015."
downloads:
  - name: ml-100k.zip
    url: https://files.grouplens.org/datasets/movielens/ml-100k.zip
    checksum: md5:0e33842e24a9c977be4e0107933c0723
    members: {u.data: ml-100k/u.data}
layouts:
  - reader: table
    files:
      u.data: sha256:06416e597f82b7342361e41163890c81036900f418ad91315590814211dca490
counts: {users: 943, items: 1682, pairs: 100000}
content: "5dd5dbf507597e70"
