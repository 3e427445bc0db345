title: HateBR, 80% to train and 20% to test, mean of three splits
notes:
  - >-
    The paper is Souza and others, and the figures are its Table 2. It states neither its split nor
    its averaging; its precision and recall differ as one class's do, so they stand beside the
    offensive class here. Its figures in the row of the encoder are BERTimbau's.
columns: [offensive.precision, offensive.recall, offensive.f1, macro.f1]
values:
  minutes: 30
runs:
  - &split {name: naive-bayes, model: naive-bayes, data: hatebr, seeds: [0, 1, 2], paper: [0.85, 0.87, 0.86]}
  - {<<: *split, name: logistic, model: logistic, paper: [0.86, 0.85, 0.85]}
  - {<<: *split, name: mlp, model: mlp, paper: [0.86, 0.82, 0.84]}
  - <<: *split
    name: svm
    model: svm
    settings: {ngrams: 1, class_weights: false}
    paper: [0.87, 0.84, 0.86]
  - {<<: *split, name: linear, model: linear, paper: []}
  - <<: *split
    name: best
    model: best
    settings: {minutes: $minutes}
    paper: []
    parts: {bert: [0.92, 0.87, 0.90]}
  - name: "best, one split by post"
    model: best
    data: hatebr
    group_by: post
    settings: {minutes: $minutes}
    parts: {linear: []}
