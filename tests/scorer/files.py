"""Tiny files, written the short way."""

import io
import zipfile

import pytest

import nerscore


def rows(text):
    """'a O,b B-X;c O' as a file: commas end rows, semicolons sentences, and spaces become tabs."""
    return (text.replace(" ", "\t").replace(",", "\n").replace(";", "\n\n") + "\n").encode()


def tagged(tags):
    """'B-X O;O' as a CoNLL file with made-up tokens."""
    words = iter(f"{first}{second}x" for first in "bcdfghjklm" for second in "aeiou")
    return rows(
        ";".join(",".join(f"{next(words)} {tag}" for tag in part.split()) for part in tags.split(";"))
    )


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def counts(score):
    return score.tp, score.fp, score.fn


def ranked(gold, run, **options):
    result = nerscore.score(gold, run, **options)
    return counts(result.metrics[result.scheme.ranking_metric])


def problems(function, *arguments, **options):
    with pytest.raises(nerscore.Refusal) as caught:
        function(*arguments, **options)
    return caught.value.problems


def refused(gold, run, **options):
    """The first problem, as it is shown."""
    return str(problems(nerscore.score, gold, run, **options)[0])


def entities(source, **options):
    return list(nerscore.read_gold(source, **options).spans)


CONLL = rows("Tovi B-PER,Marn I-PER,rows O,to O,Peñalbo B-LOC;Quill B-ORG,Works I-ORG,shut O,in O,1951 O")
GERMEVAL = rows(
    "1 Werft B-ORG O,2 Elsby I-ORG B-LOC,3 baut O O,4 für O O,5 Tovi B-PER O;"
    "1 Elsbyer B-LOCderiv O,2 Boote O O"
)
BRACKETS = "<P<pf Jan> <ps Novák>> jede do <gu Brna> .\nPak <ic Škola <gu Kolín>> spí .\n".encode()
