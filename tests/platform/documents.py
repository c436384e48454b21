"""Invented raw documents, written with their entities as [words|CLASS]."""

import json
import re

import nerscore

NOTES = {
    "first": "[Mira Tolvane|PER] saw [Lake Enne|LOC].\r\nIt was cold for the time of the year.",
    "second": "[Davo|PER] sailed home to [Port Elsby|LOC].",
    "rtl": "سافرت [ليلى|PER] إلى [تونس|LOC] في الصباح",
}
TRAINING = {
    "one": "Yesterday [Lumo|PER] joined the [Velde Choir|ORG].",
    "two": "Nobody sings in [Harsk|LOC] during winter.",
}
_ENTITY = re.compile(r"\[([^|]+)\|(\w+)\]")


def _plain(marked):
    return _ENTITY.sub(r"\1", marked)


def as_json(documents, with_text=True):
    records = []
    for name, marked in documents.items():
        starts = [(len(_plain(marked[: each.start()])), each) for each in _ENTITY.finditer(marked)]
        spans = [[start, start + len(each[1]), each[2]] for start, each in starts]
        records.append({"id": name, "spans": spans} | ({"text": _plain(marked)} if with_text else {}))
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def as_brat(documents):
    return nerscore.write(nerscore.read_gold(as_json(documents)), "brat")
