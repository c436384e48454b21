"""Bundles to import: the least that makes a task, and one with every key."""

import gzip

import nerscore
from nerboard.bundles.importing import import_bundle
from nerboard.bundles.reading import read_bundle
from tests.texts import GOLD, OTHER_GOLD

LEAST = """\
slug = "least"
scheme = "germeval"

[[phase]]
slug = "test"

[[subtask]]
slug = "de"
gold.test = "gold.tsv"
"""

EVERYTHING = """\
slug = "everything"
title = "Všechno  \\"2030\\""
summary = "Every key."
organized_by = "The names group"
contact = "names@example.org"
registration = "approval"
description = "about.md"
rules = "texts/rules.md"
terms = "texts/terms.md"
methods = ["CRF", "luck"]
features = []
scheme = "germeval"

[[track]]
slug = "closed"
description = "Our data only."

[[track]]
slug = "open"
name = "Anything goes"

[[phase]]
slug = "dev"
name = "Development"
time_zone = "Europe/Prague"
opens_at = 2020-01-01
deadline = 2020-10-25T02:30:59+01:00
detail = true
daily_quota = 0

[[phase]]
slug = "test"
time_zone = "AoE"
opens_at = 2021-03-01 12:00:00
deadline = 2150-03-07
visibility = "blind"
anonymous = true
counting = "chosen"
total_quota = 3
hourly_attempts = 7

[[subtask]]
slug = "de"
name = "German"
language = ""
ranking_metric = "outer"
train = "de/train.tsv.gz"
gazetteers = [{ file = "de/towns.txt", encoding = "latin-1" }]
other = ["de/guide.pdf", { file = "de/old/guide.pdf" }, { file = "de/guide.pdf", name = ".hidden: name" }]
gold.dev = "de/gold.tsv"
gold.test = "./de/gold.tsv"

[[subtask.reference]]
name = "A paper"
url = "https://example.org/paper"
phase = "test"
track = "open"
figures = { outer = 76, strict = 0.0 }

[[subtask]]
slug = "nl"
language = "nl"
scheme = "flat.toml"
dev = "nl/dev.txt"
gold.test = { file = "nl/gold.txt", encoding = "latin-1", text_columns = [2] }

[[subtask]]
slug = "es"
scheme = "flat.toml"
gold.test = "es/brat"

[[overall]]
slug = "mean"

[[overall]]
slug = "cup"
name = "The cup"
subtasks = ["de", "nl"]
points = [3, 1.5, 1]
"""

FLAT = b'entities = "flat"\n[metrics.macro]\nmatch = "exact"\naverage = "classes"\n'
FILES = {
    "about.md": "\ufeff# Über\r\n\r\nTwo lines.\r\n".encode(),
    "texts/rules.md": b"Be fair.\n",
    "texts/terms.md": b"Cite us.\n",
    "flat.toml": FLAT,
    "de/gold.tsv": GOLD,
    "de/train.tsv.gz": gzip.compress(OTHER_GOLD, mtime=0),
    "de/towns.txt": "Köln\nUlm\n".encode("latin-1"),
    "de/guide.pdf": b"%PDF-1.4 new",
    "de/old/guide.pdf": b"%PDF-1.4 old",
    "nl/dev.txt": b"Piet B-PER\nslaapt O\n",
    "nl/gold.txt": "Zoë zoë N B-PER\nwoont wonen V O\nin in Prep O\nGent gent N B-LOC\n".encode("latin-1"),
    "es/brat/one.txt": "Inés vive en Toledo.".encode(),
    "es/brat/one.ann": "T1\tPER 0 4\tInés\nT2\tLOC 13 19\tToledo\n".encode(),
}


def least(settings=LEAST, **files):
    return {"task.toml": settings.encode(), "gold.tsv": GOLD, **files}


def everything():
    return {"task.toml": EVERYTHING.encode(), **FILES}


def as_folder(files, folder):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def import_files(source, slug=""):
    source = nerscore.pack_members(source) if isinstance(source, dict) else source
    return import_bundle(read_bundle(source, "bundle", slug), None, publish=True)
