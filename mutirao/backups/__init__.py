"""A whole installation as one zip, which either database and either storage can restore."""

FORMAT = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret-key"
TABLES = "tables/"
FILES = "files/"
