# The release of the whole project. Both pyproject.toml files read it here.
VERSION = "0.2.0"

# Changes only when a figure can. Stored scores and signatures carry it.
SCORER_VERSION = "2"
