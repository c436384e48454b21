# Changes only when a figure can. Stored scores and signatures carry it.
SCORER_VERSION = "2"
