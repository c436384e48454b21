"""The nerbaselines command: train a model, and tag a text with it."""

import signal
import sys
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import nerbaselines
import nerscore
from nerbaselines.errors import BaselineError
from nerbaselines.languages import LANGUAGES, NO_LANGUAGE
from nerbaselines.progress import Listener
from nerbaselines.recipes import DEFAULT_ENCODER, RECIPES
from nerscore.cli.options import add_file_options, add_scheme, scheme_of
from nerscore.cli.output import tell


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status 0 when done, 1 when the work cannot be done, 2 for a wrong call, 130 when interrupted."""
    if arguments is None:
        # Ending the command cleans up as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except ArgumentError as error:
        options.parser.error(str(error))
    except nerscore.Refusal as refusal:
        tell("error", refusal.problems)
        return 1
    except BaselineError as error:
        tell("error", [error])
        return 1
    except KeyboardInterrupt:
        resumes = getattr(options, "recipe", "") == "finetune"
        advice = "The same command goes on from its last checkpoint." if resumes else "Nothing was written."
        tell("error", [f"Interrupted. {advice}"])
        return 130
    return 0


def _train(options: Namespace) -> None:
    _refuse_overwriting(options.model, [options.train, options.dev, *options.gazetteer])
    reading = {
        "encoding": options.gold_encoding,
        "format": options.gold_format,
        "column": options.gold_column,
    }
    corpus = nerscore.read_gold(options.train, scheme=scheme_of(options), **reading)
    dev = nerscore.read_gold(options.dev, scheme=corpus.scheme, **reading) if options.dev else None
    tell("warning", [*corpus.warnings, *(dev.warnings if dev else ())])
    with _progress_bar() as progress:
        model = nerbaselines.train(
            corpus,
            options.model,
            recipe=options.recipe,
            language=options.language,
            dev=dev,
            gazetteers=options.gazetteer,
            seed=options.seed,
            encoder=options.encoder,
            columns=options.columns,
            epochs=options.epochs,
            checkpoint=f"{options.model}.checkpoint",
            progress=progress,
        )
    tell("warning", model.warnings)
    columns = [f"{kind.place} ({'lemmas' if kind.lemmas else 'tags'})" for kind in model.layout.columns]
    print(f"Wrote {options.model}: the {model.recipe} recipe, trained on {corpus.token_count:,} tokens")
    print(f"Scheme: {model.scheme.identity}")
    print(f"Language: {LANGUAGES[model.language] if model.language else 'none'}")
    print(f"Further columns read: {', '.join(columns) or 'none'}")
    if model.dev_score is not None:
        metric = model.scheme.metric(model.scheme.ranking_metric)
        figure = "accuracy" if metric.is_accuracy else "F1"
        print(f"Development {figure} ({metric.name}): {model.dev_score:.2f}")


def _tag(options: Namespace) -> None:
    from nerbaselines.files import check_writable, replacing, writing

    _refuse_overwriting(options.output, [options.text, options.model])
    if not options.output.is_dir():
        check_writable(options.output)
    model = nerbaselines.load(options.model)
    text = nerscore.read_text(
        options.text, scheme=model.scheme, encoding=options.text_encoding, format=options.text_format
    )
    has_several_files = nerscore.file_ending(text, options.to) == ".zip"
    writes_folder = has_several_files and options.output.suffix.lower() != ".zip"
    if not writes_folder:
        check_writable(options.output)
    with _progress_bar() as progress:
        run = model.tag(text, progress, options.only)
    if writes_folder:
        with writing(options.output):
            nerscore.save(run, options.output, options.to)
    else:
        with replacing(options.output) as file:
            file.write(nerscore.write(run, options.to))
    tell("warning", nerscore.losses(run, options.to or nerscore.usual_format(run)))
    entities = nerscore.counted(len(run.spans), "entity", "entities")
    print(f"Wrote {options.output}: {entities} in {nerscore.counted(run.token_count, 'token')}")


def _refuse_overwriting(output: Path, inputs: Sequence[Path | None]) -> None:
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise ArgumentError(
            None, f"{output} is also being read; write to another file, so that nothing is lost"
        )


@contextmanager
def _progress_bar() -> Iterator[Listener]:
    """A bar on a terminal. A log gets one line for each stage."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = ("{task.description:<36}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)

        def show(share: float, stage: str) -> None:
            if bar.disable and stage != bar.tasks[0].description:
                print(f"{share:4.0%} {stage}", file=sys.stderr, flush=True)
            bar.update(task, completed=share, description=stage)

        yield show


def _column_numbers(text: str) -> list[int]:
    try:
        return [] if text == "none" else [int(number) for number in text.split(",")]
    except ValueError:
        raise ArgumentTypeError("write numbers such as 0,1, or none") from None


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="nerbaselines", description="Train and run baselines for named entities.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    train = commands.add_parser("train", help="train a model on a labelled file")
    train.set_defaults(run=_train, parser=train)
    train.add_argument("train", metavar="TRAIN", type=Path, help="a labelled file, folder or zip")
    train.add_argument("--model", metavar="PATH", type=Path, required=True, help="the file to write")
    add_scheme(train)
    train.add_argument("--dev", metavar="FILE", type=Path, help="labelled data to tune and score on")
    train.add_argument("--recipe", choices=RECIPES, default="fast", help="default: fast")
    train.add_argument(
        "--language", metavar="L", help=f"a code such as de, or {NO_LANGUAGE} (default: recognised)"
    )
    train.add_argument(
        "--gazetteer",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a list of names; repeatable",
    )
    train.add_argument(
        "--columns",
        metavar="N,N",
        type=_column_numbers,
        help="which columns between word and tags to read, from 0, or none (default: all)",
    )
    train.add_argument("--encoder", metavar="NAME", help=f"a name or a folder (default: {DEFAULT_ENCODER})")
    train.add_argument("--epochs", metavar="N", type=int, help="for finetune (default: by the data's size)")
    train.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    add_file_options(train, "gold", "--encoding", "--format")

    tag = commands.add_parser("tag", help="find the entities in a text")
    tag.set_defaults(run=_tag, parser=tag)
    tag.add_argument("text", metavar="TEXT", type=Path, help="a file, folder or zip; labels are ignored")
    tag.add_argument("--model", metavar="PATH", type=Path, required=True)
    tag.add_argument(
        "--output",
        metavar="RUN",
        type=Path,
        required=True,
        help="the file to write, or for brat a folder or .zip",
    )
    tag.add_argument(
        "--to",
        metavar="FORMAT",
        choices=nerscore.FORMATS,
        help="the run's format (default: the text's, or the scheme's usual)",
    )
    tag.add_argument("--only", metavar="CLASS", action="append", help="keep just this class; repeatable")
    add_file_options(tag, "text", "--encoding", "--format")
    return parser
