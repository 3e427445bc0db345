title: English labels, tested on a fifth of HateBR
notes:
  - >-
    Bispo's best F1 for the abusive class, from English labels, was 0.496 on other data. The
    adapted run reads the other four fifths of HateBR without their labels, and is told that about
    half of them are abusive, as the dataset's design has it.
columns: [macro.f1, abusive.precision, abusive.recall, abusive.f1]
values:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  share: 0.5
roles:
  english: {source: davidson, sample: 6000, binary: true}
  portuguese: {source: hatebr, part: train, binary: true}
  few_portuguese: {source: portuguese, sample: 500}
  test: {source: hatebr, part: test, binary: true}
runs:
  - name: "frozen encoder, English labels"
    model: transfer
    data: english
    test: test
    settings: {encoder: $encoder}
  - name: "frozen encoder, English labels, adapted on unlabelled Portuguese"
    model: transfer
    data: english
    unlabelled: portuguese
    test: test
    settings: {encoder: $encoder, share: $share}
  - &fine-tuned
    name: "fine-tuned encoder, English labels"
    model: bert
    data: english
    test: test
    settings: {encoder: $encoder, epochs: 1, tidy: true, class_weights: true, validation: 0}
  - <<: *fine-tuned
    name: "fine-tuned encoder, English and 500 Portuguese labels"
    data: [english, few_portuguese]
