"""The model file: a zip of NumPy arrays, one of which is the JSON that says how they fit together.

A fine-tuned encoder's weights lie in the same zip, as a safetensors file.
"""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from scipy import sparse

from nerbaselines.crf.tags import TagSet
from nerbaselines.crf.weights import Crf
from nerbaselines.encoder import FinetunedReader, Reader
from nerbaselines.errors import BaselineError
from nerbaselines.evidence import FastKnowledge, NoKnowledge, PaperKnowledge
from nerbaselines.features.casing import Casing
from nerbaselines.features.gazetteers import Gazetteer
from nerbaselines.features.memory import Memory
from nerbaselines.features.phrases import Table
from nerbaselines.files import replacing
from nerbaselines.layout import ColumnKind, Layout
from nerbaselines.model import Model
from nerbaselines.nesting import Tagger
from nerscore import SCHEMES, Refusal, Scheme, scheme_from_values, scheme_values

# Raise it whenever the file changes, and keep reading the earlier ones. No feature may change its meaning.
FORMAT = 3
WEIGHTS = "weights.safetensors"

# The only classes that a file can name. All are plain records.
RECORDS = {
    record.__name__: record
    for record in (
        Casing, ColumnKind, Crf, FastKnowledge, FinetunedReader, Gazetteer, Layout, Memory, Model,
        NoKnowledge, PaperKnowledge, Reader, Table, Tagger, TagSet,
    )
}  # fmt: skip


def save(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    index = json.dumps({"format": FORMAT, "model": _packed(model, arrays)})
    weights = arrays.pop(WEIGHTS, None)
    with replacing(path) as file:
        np.savez_compressed(file, allow_pickle=False, index=np.frombuffer(index.encode(), np.uint8), **arrays)
        if weights is not None:
            with ZipFile(file, "a") as archive:
                archive.writestr(ZipInfo(WEIGHTS), weights)


def load(model: str | os.PathLike[str]) -> Model:
    try:
        with Path(model).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            index = json.loads(arrays["index"].tobytes())
            if index["format"] not in range(1, FORMAT + 1):
                raise BaselineError(
                    f"The model {model} is from another version of nerbaselines. Train it again."
                )
            found = _unpacked_fields(index["model"], arrays)
            return _from_format_1(**found) if index["format"] == 1 else Model(**found)
    except OSError as error:
        raise BaselineError(f"The model {model} cannot be read: {error.strerror}.") from None
    except Refusal as refusal:
        raise BaselineError(f"The model {model} has a scheme that cannot be used here: {refusal}") from None
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, NotImplementedError):
        raise BaselineError(f"{model} is not a nerbaselines model, or it is damaged.") from None


def _from_format_1(scheme_name: str, scheme_classes: list[str], dev_f1: float | None, **rest: Any) -> Model:
    scheme = replace(SCHEMES[scheme_name], classes=tuple(scheme_classes))
    return Model(scheme=scheme, dev_score=dev_f1, **rest)


def _packed(value: Any, arrays: dict[str, Any]) -> Any:
    if type(value) in RECORDS.values():
        own = {field.name: _packed(getattr(value, field.name), arrays) for field in fields(value)}
        return {"kind": type(value).__name__, "fields": own}
    if isinstance(value, Scheme):
        return {"kind": "scheme", "name": value.name, "values": scheme_values(value)}
    if isinstance(value, Mapping):
        return {"kind": "mapping", "fields": {name: _packed(each, arrays) for name, each in value.items()}}
    if isinstance(value, sparse.csr_array):
        parts = [value.data, value.indices, value.indptr]
        return {"kind": "sparse", "parts": _packed(parts, arrays), "shape": list(map(int, value.shape))}
    if isinstance(value, np.ndarray | bytes):
        # NumPy hands back as bytes whatever in the zip is not an array.
        name = WEIGHTS if isinstance(value, bytes) else str(len(arrays))
        arrays[name] = value
        return {"kind": "array", "name": name}
    return [_packed(each, arrays) for each in value] if isinstance(value, list | tuple) else value


def _unpacked(value: Any, arrays: Mapping[str, Any]) -> Any:
    if not isinstance(value, dict):
        return [_unpacked(each, arrays) for each in value] if isinstance(value, list) else value
    match value["kind"]:
        case "array":
            return arrays[value["name"]]
        case "sparse":
            matrix = sparse.csr_array(tuple(_unpacked(value["parts"], arrays)), tuple(value["shape"]))
            # SciPy's products trust the indices.
            matrix.check_format(full_check=True)
            return matrix
        case "scheme":
            return replace(scheme_from_values(value["values"]), name=value["name"])
        case "mapping":
            return _unpacked_fields(value, arrays)
        case name:
            return RECORDS[name](**_unpacked_fields(value, arrays))


def _unpacked_fields(value: Any, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _unpacked(each, arrays) for name, each in dict(value["fields"]).items()}
