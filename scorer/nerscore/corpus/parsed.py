"""What a reader makes of a file, before the scheme's rules and the gold's sentences are applied."""

from dataclasses import dataclass, field

from nerscore.corpus.tags import Tags
from nerscore.problems import Problem, visible
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text

# The level of a span whose file gives none.
NO_LEVEL = -1


@dataclass(eq=False)
class ParsedFile:
    """A file's text and its labels as written, with the problems and warnings so far."""

    name: str
    text: Text
    # Columns of tags (two for outer and inner), or spans; neither for text without labels.
    tags: list[Tags] = field(default_factory=list)
    spans: Spans | None = None
    # The scheme that the file's layout points to, if it does.
    scheme: Scheme | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # How the file was read, in one line.
    layout: str = ""
    # Each document's own file, if it came from a folder or a zip.
    files: tuple[str, ...] = ()

    def problem(self, token: int, message: str) -> Problem:
        line = self.text.line_of(token)
        name = self.files[self.text.document_of(token)] if self.files else self.name
        return Problem(name, line, message if line else f"{self.text.place_of(token)}: {message}")

    def warn(self, message: str) -> None:
        self.warnings.append(f"{visible(self.name)}: {message}")
