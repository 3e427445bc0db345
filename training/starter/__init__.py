"""The rows that the starter model learns from, and its linear stage. Free of Django."""

STARTER = "starter"
CLEAN, OFFENSIVE = "clean", "offensive"
# HateBRXplain is HateBR with the offending passages marked.
COMMENTS = ("hatebrxplain", "told-br", "fortuna", "olid-br-prerelease")
PROSE = ("clean-bosque", "clean-machado")
MADE_UP = "made-up"
