summary: Links between Wikipedia's pages on computer science
task: link
split: random
node_split: published
licence: Published in an MIT-licensed repository, but built from Wikipedia
citation: >-
  Mernyei and Cangea, Wiki-CS: A Wikipedia-Based Benchmark for Graph Neural Networks, 2020.
downloads:
  - name: data.json
    url: https://github.com/pmernyei/wiki-cs-dataset/raw/master/dataset/data.json
layouts:
  - reader: wiki-cs
    exact: true
    files:
      data.json: git-blob:f1b743119df1a7a3bca449039c54034ae623a756
counts: {nodes: 11701, features: 300, classes: 10}
