import pytest
from django.core.management import CommandError, call_command


def test_the_example_never_overwrites_a_file(tmp_path):
    (own := tmp_path / "gold.conll").write_text("mine")
    for folder, cause in [(tmp_path, "is not empty"), (own, "File exists")]:
        with pytest.raises(CommandError, match=cause):
            call_command("example", folder)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
