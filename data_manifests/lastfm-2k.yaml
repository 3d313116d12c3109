summary: Artists that 1,892 Last.fm users listened to (HetRec 2011)
task: recommend
split: random
licence: Non-commercial use, with citation
citation: >-
  Cantador, Brusilovsky and Kuflik, Second Workshop on Information Heterogeneity and Fusion in
  Recommender Systems, RecSys 2011.
downloads:
  - name: hetrec2011-lastfm-2k.zip
    url: https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip
    members: {user_artists.dat: user_artists.dat}
layouts:
  - reader: table
    files:
      user_artists.dat: sha256:edbb24b56424eadec8fbe60f05037749360ea4bef7e51821ca96fb4b1c5b38dc
counts: {users: 1892, items: 17632, pairs: 92834}
content: "70c217ef4451d564"
