import corpus.datasets.jobs  # noqa: F401
