import gzip
import io
import os
import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from nerscore.limits import LONGEST_LINE, MOST_BYTES
from tests.scorer.files import entities, problems, ranked, refused, rows, zipped

MEGABYTE = b"\n" * 1_000_000


def refusal_and_peak(source):
    tracemalloc.start()
    try:
        return problems(entities, source)[0].message, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def large_file(folder):
    with (folder / "large").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    return folder / "large"


def large_gzip(folder):
    return gzip.compress(MEGABYTE) * 201


def large_zip(folder):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("run", "w") as file,
    ):
        for _ in range(201):
            file.write(MEGABYTE)
    return buffer.getvalue()


@pytest.mark.parametrize("make", [large_file, large_gzip, large_zip])
def test_more_than_200_mb_is_refused_before_the_memory_is_spent(make, tmp_path):
    message, peak = refusal_and_peak(make(tmp_path))
    assert "200 MB" in message
    assert peak < 10_000_000


NESTED = {
    "brackets": lambda depth: b"<gu " * depth + b"a" + b">" * depth,
    "xml": lambda depth: b"<doc>" + b'<ne type="gu">' * depth + b"a" + b"</ne>" * depth + b"</doc>",
    "stacked": lambda depth: b"a\t" + b"|".join([b"B-gu"] * depth),
    "json": lambda depth: (
        b'{"tokens":["a"],"spans":[%s]}' % b",".join([b'{"start":0,"end":1,"label":"gu"}'] * depth)
    ),
}


@pytest.mark.parametrize("format", NESTED)
def test_entities_nest_32_deep(format):
    assert entities(NESTED[format](32)) == [(0, 1, "gu", 0)]
    assert "more than 32 deep" in problems(entities, NESTED[format](33))[0].message


def test_deep_brackets_are_refused_before_the_memory_is_spent():
    data = NESTED["brackets"](1_000_000)
    message, peak = refusal_and_peak(data)
    assert "more than 32 deep" in message
    assert peak < 3 * len(data)


def test_deep_json_is_refused():
    assert "deeply nested" in problems(entities, b'{"tokens": ' + b"[" * 100_000)[0].message


def test_a_file_has_up_to_1000_classes():
    def classes(count):
        return rows(",".join(f"a B-c{number}" for number in range(count)))

    assert len(entities(classes(1000))) == 1000
    for count in (1001, 30_000):
        assert "more than 1,000 classes" in problems(entities, classes(count))[0].message


def test_elements_that_are_no_entities_nest_no_deeper():
    assert "more than 32 deep" in problems(entities, b"<doc>\n" * 100_000)[0].message


def test_a_line_has_up_to_20_mb():
    row = b"a" * (LONGEST_LINE - 4) + b"\tB-X\n"
    assert entities(b"b\tO\n" + row) == [(1, 2, "X", 0)]
    [problem] = problems(entities, b"b\tO\na" + row)
    assert (problem.line, "20 MB" in problem.message) == (2, True)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (b"a\tB-X\n" + MEGABYTE * 2, "2,000,002 line ends, separators and brackets"),
        (gzip.compress(b"<gu a>\n" * 400_000), "1,200,000 line ends, separators and brackets"),
        (gzip.compress(b"a " * 2_000_000), "3 MB unpacked, which is the limit for a run on this text"),
        (zipped({"run": b"a " * 2_000_000}), "3 MB unpacked"),
        (zipped({f"{n}.gz": gzip.compress(b"a " * 500_000) for n in range(4)}), "3 MB unpacked"),
        (zipped({f"{n}.ann": "" for n in range(2001)}), "more than 2,000 files"),
        (zipped({"a.ann": "T1\tX 0 1\ta\n" * 20_000}), "60,000 line ends"),
    ],
    ids=["lines", "brackets", "gzip", "zip", "zip of gzips", "files", "brat"],
)
def test_the_limits_of_a_run_follow_from_the_gold(run, words):
    assert words in refused(rows("a B-X"), run)


def test_a_run_may_carry_much_beside_its_labels():
    gold = rows("a B-X," * 20_000 + "b O")
    assert ranked(gold, gold + MEGABYTE * 2) == (20_000, 0, 0)
    assert ranked(gold, gold.replace(b"\t", b"\t" + b"0.123456 " * 50 + b"\t")) == (20_000, 0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
@pytest.mark.parametrize("command", ["check", "conlleval"])
def test_a_file_that_does_not_fit_in_memory_is_refused(command):
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "from nerscore.cli import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, command, "-"],
        input=gzip.compress(b"O\n" * 500_000) * 150,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        check=False,
    )
    assert done.returncode == 1
    assert done.stderr.startswith(b"error: ")
    assert b"not enough memory" in done.stderr
