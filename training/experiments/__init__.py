"""Many runs from one declarative file, and one table of their scores. Free of Django."""
