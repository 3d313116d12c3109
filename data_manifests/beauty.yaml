summary: Amazon's Beauty reviews of 2014, 5-core, in each user's order and with brands and categories (S3-Rec's files)
task: next-item
other_task: recommend
split: leave-one-out
licence: From the Amazon review data of McAuley et al.; the files state none
citation: >-
  Zhou et al., S3-Rec: Self-Supervised Learning for Sequential Recommendation with Mutual
  Information Maximization, CIKM 2020.
downloads:
  - name: Beauty.txt
    url: https://raw.githubusercontent.com/aHuiWang/CIKM2020-S3Rec/49a890dcb516c9ed3126564495234ea74d5cd566/data/Beauty.txt
  - name: Beauty_item2attributes.json
    url: https://raw.githubusercontent.com/aHuiWang/CIKM2020-S3Rec/49a890dcb516c9ed3126564495234ea74d5cd566/data/Beauty_item2attributes.json
layouts:
  - reader: s3rec
    files:
      Beauty.txt: sha256:226cce9c3105299ca0db9615d7d3fb32b3175e90da43100ae352599f0f0107b8
      Beauty_item2attributes.json: sha256:129e40f67486f6877eff0f5318cfa8530ee8ac23d8b0d1de04e1bb7a2ba0b2d4
counts: {users: 22363, items: 12101, pairs: 198502}
content: "2a5e0ec52b1e7284"
defaults: {sasrec.batch_size: 512, sasrec.lr: 0.003, sasrec.dropout: 0.5}
