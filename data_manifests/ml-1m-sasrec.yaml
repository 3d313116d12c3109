summary: MovieLens-1M as SASRec's authors ordered it, without the films of under 5 ratings
task: next-item
other_task: recommend
split: leave-one-out
licence: Research use only, with citation; no redistribution or commercial use without GroupLens's permission
citation: "Kang and McAuley, Self-Attentive Sequential Recommendation, ICDM 2018."
downloads:
  - name: ml-1m.txt
    url: https://raw.githubusercontent.com/kang205/SASRec/e3738967fddab206d6eeb4fda433e7a7034dd8b1/data/ml-1m.txt
layouts:
  - reader: table
    files:
      ml-1m.txt: sha256:b725f3acb3986fe3130bffd1e77a74d182a1f51799567a236dbd60270f95b0a2
    options: &in-order {columns: "user=1,item=2,time=row", shared_clock: false}
  - reader: table
    files: {ml-1m.txt.gz: null}
    options: *in-order
counts: {users: 6040, items: 3416, pairs: 999611}
content: "d4989e28f47b6a94"
data: {window: 200, older: false}
defaults: {sasrec.dropout: 0.1}
