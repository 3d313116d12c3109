summary: MovieLens-1M, every rating taken as an interaction
task: recommend
other_task: next-item
split: leave-one-out
licence: Research use only, with citation; no redistribution or commercial use without GroupLens's permission
citation: "Harper and Konstan, The MovieLens Datasets: History and Context, TiiS 2015."
downloads:
  - name: ml-1m.zip
    url: https://files.grouplens.org/datasets/movielens/ml-1m.zip
    checksum: md5:c4d9eecfca2ab87c1945afe126590906
    members: {ratings.dat: ml-1m/ratings.dat}
layouts:
  - reader: table
    files:
      ratings.dat: git-blob:77a7c4b150f588c23bb9e1f068aa996c0b413695
  # A repacking that has each rating's place in its user's history, and no timestamps.
  - reader: table
    files: {ratings.csv.gz: null}
    options: {columns: "user=user,item=item,time=order", shared_clock: false}
counts: {users: 6040, items: 3706, pairs: 1000209}
content: "b60ee2a3eecc05ca"
