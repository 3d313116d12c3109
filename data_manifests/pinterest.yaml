summary: Pinterest pins, in the SRNS split that the Ground-Up paper uses
task: recommend
split: published
licence: None stated by the publisher
citation: >-
  Geng et al., Learning Image and User Features for Recommendation in Social Networks, ICCV 2015.
  Split: Ding et al., Simplify and Robustify Negative Sampling for Implicit Collaborative
  Filtering, NeurIPS 2020.
downloads:
  - name: train.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/pinterest/train.pkl
  - name: val.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/pinterest/val.pkl
  - name: test.pkl
    url: https://raw.githubusercontent.com/dingjingtao/SRNS/40703a96f34b45195593150d47bf18d37d14f9a4/SRNS_real/pinterest/test.pkl
layouts:
  # No checksum is known. The reader takes the bytes of the arrays and runs nothing.
  - reader: pickled-parts
    files:
      train.pkl: null
      val.pkl: null
      test.pkl: null
  - reader: text-parts
    files: {train.tsv: null, valid.tsv: null, test.tsv: null}
counts: {users: 55187, items: 9916}
