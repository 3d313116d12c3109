summary: Coats rated 4 or 5; the test items were shown at random, so it is exposure-free
task: recommend
split: published
ratios: [0.7, 0.2, 0.1]  # only the share cut from train for validation is used
licence: CC BY-NC 4.0 according to the literature; the files state none
citation: >-
  Schnabel et al., Recommendations as Treatments: Debiasing Learning and Evaluation, ICML 2016.
downloads:
  - name: coat.zip
    url: https://www.cs.cornell.edu/~schnabts/mnar/coat.zip
    members:
      train.ascii: coat/train.ascii
      test.ascii: coat/test.ascii
      propensities.ascii: coat/propensities.ascii
layouts:
  - reader: coat
    files:
      train.ascii: sha256:a87bd9e7eaf3b89f976df3f25d4aa5d5d871be8a00b58947df9e6e015559bd37
      test.ascii: sha256:de6714ab105a5e0be8166be7fd313901b29f9a09c3bea307901457d1d71847e6
      propensities.ascii: sha256:a72e3142a413623c4a6b9d20c4f70fcc017e0db67cc3eb242116f69fb8fb9661
counts: {users: 290, items: 300, train: 1905}
content: "f954e24da19bda2e"
