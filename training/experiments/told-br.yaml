title: ToLD-BR, on its publisher's 1annotator split
columns: [macro.f1, offensive.precision, offensive.recall, offensive.f1]
values:
  minutes: 30
runs:
  - {name: linear, model: linear, data: told-br}
  - name: best
    model: best
    data: told-br
    settings: {minutes: $minutes}
    parts: {bert: []}
