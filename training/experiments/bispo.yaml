title: Bispo's 24 scenarios
notes:
  - >-
    Bispo's corpora cannot be had, so these runs use whatever was bound to their roles. Their scores
    are not a reproduction of the dissertation's, which stand beside them only for orientation.
  - Each scenario has a row for the network alone, and one for boosted trees on its embeddings.
columns: [abusive.precision, abusive.recall, abusive.f1]
values:
  vectors: null  # Portuguese word vectors; the dissertation used NILC's GloVe of 100 dimensions
roles:
  # NAACL_SRW_2016, with three labels, and its two translations
  english: {source: davidson, sample: 16081}
  english_pt: {source: english, translate: pt}
  english_cleaned_pt: {source: english, translate: pt, preprocess: true, binary: true}
  # discursos_votados, and its translation
  voted: {source: hatebr, sample: 1024, binary: true}
  voted_en: {source: voted, translate: en, binary: true}
  # dataset_portugues
  portuguese: {source: fortuna, sample: 2524, binary: true}
  english_binary: {source: english, binary: true}
  english_pt_binary: {source: english_pt, binary: true}
runs:
  - name: "1"
    model: lstm-gbdt
    data: english
    folds: 10
    columns: [weighted.precision, weighted.recall, weighted.f1]
    parts: {lstm: [0.818, 0.807, 0.807]}
    paper: [0.913, 0.913, 0.913]
  - name: "2"
    model: lstm-gbdt
    data: english_pt
    folds: 10
    columns: [weighted.precision, weighted.recall, weighted.f1]
    parts: {lstm: [0.813, 0.815, 0.812]}
    paper: [0.918, 0.918, 0.918]
  - name: "3"
    model: lstm-gbdt
    data: english_binary
    folds: 10
    parts: {lstm: [0.739, 0.695, 0.712]}
    paper: [0.867, 0.843, 0.855]
  - name: "4"
    model: lstm-gbdt
    data: english_pt_binary
    folds: 10
    parts: {lstm: [0.732, 0.663, 0.695]}
    paper: [0.873, 0.847, 0.86]
  - name: "5"
    model: lstm-gbdt
    data: english_pt_binary
    test: voted
    parts: {lstm: [0.606, 0.274, 0.377]}
    paper: [0.648, 0.28, 0.391]
  - name: "6"
    model: lstm-gbdt
    data: english_pt_binary
    test: voted
    settings: {vocabulary: vectors, vectors: $vectors}
    parts: {lstm: [0.72, 0.126, 0.214]}
    paper: [0.653, 0.176, 0.278]
  - name: "7"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    parts: {lstm: [0.627, 0.283, 0.39]}
    paper: [0.661, 0.3, 0.413]
  - name: "8"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {vocabulary: vectors, vectors: $vectors}
    parts: {lstm: [0.703, 0.156, 0.255]}
    paper: [0.665, 0.223, 0.334]
  - name: "9"
    model: lstm-gbdt
    data: [english_cleaned_pt, portuguese]
    test: voted
    parts: {lstm: [0.659, 0.171, 0.271]}
    paper: [0.653, 0.24, 0.351]
  - name: "10"
    model: lstm-gbdt
    data: [english_cleaned_pt, portuguese]
    test: voted
    settings: {vocabulary: vectors, vectors: $vectors}
    parts: {lstm: [0.679, 0.167, 0.268]}
    paper: [0.619, 0.161, 0.256]
  - name: "11"
    model: lstm-gbdt
    data: english_binary
    test: voted_en
    parts: {lstm: [0.558, 0.281, 0.374]}
    paper: [0.553, 0.285, 0.376]
  - name: "12"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {input: tfidf}
    parts: {lstm: [0.0, 0.0, 0.0]}
    paper: [0.0, 0.0, 0.0]
  - name: "13"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {input: counts}
    parts: {lstm: [0.0, 0.0, 0.0]}
    paper: [0.417, 0.0, 0.0]
  - name: "14"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {input: sum}
    parts: {lstm: [0.53, 0.381, 0.443]}
    paper: [0.563, 0.443, 0.496]
  - name: "15"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {input: join}
    parts: {lstm: [0.0, 0.0, 0.0]}
    paper: [0.0, 0.0, 0.0]
  - name: "16"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: portuguese
    parts: {lstm: [0.275, 0.402, 0.326]}
    paper: [0.274, 0.349, 0.307]
  - name: "17"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: portuguese
    settings: {vocabulary: vectors, vectors: $vectors}
    parts: {lstm: [0.284, 0.325, 0.303]}
    paper: [0.279, 0.369, 0.318]
  - name: "18"
    model: lstm-gbdt
    data: portuguese
    test: voted
    parts: {lstm: [0.586, 0.146, 0.234]}
    paper: [0.596, 0.191, 0.29]
  - name: "19"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: portuguese
    settings: {lemmatise: true, vocabulary: vectors, vectors: $vectors}
    parts: {lstm: [0.219, 0.322, 0.261]}
    paper: [0.206, 0.36, 0.262]
  - name: "20"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {lemmatise: true, input: join}
    parts: {lstm: [0.0, 0.0, 0.0]}
    paper: [0.0, 0.0, 0.0]
  # The dissertation describes 21 and 22 alike. Like 15 and 20, its 21 scores zero, so we read it
  # as the one with n-grams joined.
  - name: "21"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: [portuguese, voted]
    settings: {lemmatise: true, input: join}
    parts: {lstm: [0.0, 0.0, 0.0]}
    paper: [0.676, 0.047, 0.088]
  - name: "22"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: [portuguese, voted]
    settings: {lemmatise: true}
    parts: {lstm: [0.346, 0.231, 0.277]}
    paper: [0.329, 0.25, 0.284]
  - name: "23"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {lemmatise: true}
    parts: {lstm: [0.562, 0.161, 0.251]}
    paper: [0.56, 0.296, 0.388]
  - name: "24"
    model: lstm-gbdt
    data: english_cleaned_pt
    test: voted
    settings: {bidirectional: true}
    parts: {bilstm: [0.703, 0.049, 0.091]}
    paper: [0.586, 0.077, 0.136]
