title: Davidson's tweets, 70% to train and 30% to test
notes:
  - >-
    The paper is the study of an SVM against a CNN, and the figures are its Table 4. Its CNN
    started from GloVe's Twitter vectors; ours does only with --bind vectors=FILE.
columns: [accuracy, hate.precision, hate.recall, hate.f1, offensive.f1, neither.f1, macro.f1]
values:
  vectors: ""
  minutes: 30
runs:
  - name: svm
    model: svm
    data: davidson
    test_share: 0.3
    paper: [0.895, 0.551, 0.257, 0.350, 0.938, 0.837]
  - name: cnn
    model: cnn
    data: davidson
    test_share: 0.3
    settings: {vectors: $vectors}
    paper: [0.905, 0.574, 0.252, 0.351, 0.944, 0.869]
  - {name: linear, model: linear, data: davidson, test_share: 0.3}
  - name: best
    model: best
    data: davidson
    test_share: 0.3
    settings: {minutes: $minutes}
    parts: {bert: []}
