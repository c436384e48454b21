"""Check a run against a task on a nerboard site, upload it, and print its receipt and score."""

import os
import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from typing import TYPE_CHECKING

from nerscore.cli.options import known_encoding, source_of
from nerscore.cli.output import show, tell
from nerscore.problems import Failure, Problem, visible
from nerscore.tables import Cell, Table

if TYPE_CHECKING:
    from nerscore.client import Client
    from nerscore.corpus.corpus import Corpus
    from nerscore.files.batches import NamedFile
    from nerscore.submission import Record, Submission


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The token comes from the environment variable NERBOARD_TOKEN."
    parser.add_argument(
        "task", metavar="TASK", help="its address, such as https://ner.example.org/tasks/SLUG/"
    )
    parser.add_argument("run", metavar="RUN", help="a file, a folder or a zip, or - for standard input")
    parser.add_argument("--phase", metavar="P", help="needed if several are open")
    parser.add_argument("--track", metavar="T", help="needed if there are several")
    parser.add_argument("--subtask", metavar="S", help="default: as the names of the files say")
    parser.add_argument("--name", metavar="N", help="shown beside your team on the leaderboard")
    parser.add_argument("--encoding", metavar="E", type=known_encoding, help="default: UTF-8")
    parser.add_argument("--column", metavar="C", help="the tag column, by its heading or its number from 1")
    parser.add_argument(
        "--wait", metavar="SECONDS", type=int, default=60, help="how long to wait for the score (default: 60)"
    )
    parser.add_argument("--again", action="store_true", help="send it even if the site has this very run")
    parser.add_argument("--json", action="store_true", help='print {"runs": [...]}, as the API gives them')
    checking = parser.add_mutually_exclusive_group()
    checking.add_argument("--check-only", action="store_true", help="check the run, and send nothing")
    checking.add_argument("--no-check", action="store_true", help="leave the checking to the site")


def run(options: Namespace) -> None:
    import json
    from dataclasses import fields

    from nerscore.submission import Choices, Submission, wait_for_scores

    client = _client(options.task)
    choices = Choices(**{each.name: (getattr(options, each.name) or "").strip() for each in fields(Choices)})
    submission = Submission(client, _file(options.run), choices)
    if options.check_only:
        for subtask in submission.files:
            tell("warning", _check(submission, subtask).warnings)
        return
    earlier = {} if options.again else submission.earlier_runs()
    for subtask, copy in earlier.items():
        name = visible(submission.files[subtask].name)
        tell("warning", [f"{name} is on the site as run {copy['id']:d}. Add --again to send it once more"])
    runs = list(earlier.values())
    if unsent := [subtask for subtask in submission.files if subtask not in earlier]:
        for subtask in [] if options.no_check else unsent:
            _check(submission, subtask)  # its warnings come back with the score
        runs += submission.send(unsent)
    if not options.json:
        # At once, so that the receipt outlasts an interrupted wait.
        print("\n\n".join(_receipt(client, each) for each in runs), flush=True)
    runs = wait_for_scores(client, runs, options.wait)
    if options.json:
        print(json.dumps({"runs": runs}))
    else:
        for each in runs:
            _show_outcome(each)
    _require_accepted(submission, runs)


def _client(address: str) -> "Client":
    from nerscore.client import TOKEN_VARIABLE, Client

    try:
        client = Client(address, os.environ.get(TOKEN_VARIABLE, "").strip())
    except ValueError as error:
        raise ArgumentError(None, str(error)) from None
    if not client.is_private:
        tell("warning", ["the address is not https, so others on the network can read your token"])
    return client


def _file(path: str) -> "NamedFile":
    """What is uploaded: the file as it is, or the folder as a zip."""
    from pathlib import Path

    from nerscore.files.batches import NamedFile
    from nerscore.files.source import is_folder, pack_members, read_bytes, read_members

    source, name = source_of(path)
    if is_folder(source):
        return NamedFile(f"{Path(path).resolve().name}.zip", pack_members(read_members(source)))
    return NamedFile(Path(name).name, read_bytes(source, name))


def _check(submission: "Submission", subtask: str) -> "Corpus":
    from nerscore.report import sizes_of

    corpus = submission.check(subtask)
    text = f"the text of {subtask}" if submission.has_subtasks else "the task's text"
    print(visible(f"{submission.files[subtask].name} fits {text}: {sizes_of(corpus)}."), file=sys.stderr)
    return corpus


def _receipt(client: "Client", run: "Record") -> str:
    facts = {
        "Team": run["team"],
        "For": f"phase {run['phase']}, track {run['track']}, subtask {run['subtask']}",
        "Name": run["name"],
        "Received": run["received_at"],
        "SHA-256": run["sha256"],
        "Page": f"{client.origin}{client.task_path}/runs/{run['id']}/",
    }
    lines = [
        f"Run {run['id']} has arrived.",
        *(f"  {key:<10}{value}" for key, value in facts.items() if value),
    ]
    return "\n".join(map(visible, lines))


def _show_outcome(run: "Record") -> None:
    from nerscore.report import FIGURES, with_average
    from nerscore.submission import PENDING

    print()
    if run["metrics"]:
        rows = [
            [with_average(name, metric.get("average", "micro")), *_figures(metric)]
            for name, metric in run["metrics"].items()
        ]
        table = Table(f"Run {run['id']:d} is scored", ("Metric", *FIGURES), rows)
        show([table], "text", [visible(f"Run read as {run['layout']}")])
    elif run["status"] == "scored":
        print(f"Run {run['id']:d} is valid. Its score is hidden until the results are published.")
    elif run["status"] in PENDING:
        print(
            f"Run {run['id']:d} is not scored yet. Its page will show the outcome, and so will this command."
        )
    tell("warning", [visible(f"run {run['id']}: {each.removeprefix('run: ')}") for each in run["warnings"]])


def _figures(metric: "Record") -> list[Cell]:
    if "accuracy" in metric:
        return [None, None, float(metric["accuracy"]), None, None, None]
    return [
        *(float(metric[key]) for key in ("precision", "recall", "f1")),
        *map(metric.get, ("tp", "fp", "fn")),
    ]


def _require_accepted(submission: "Submission", runs: "list[Record]") -> None:
    faults = []
    for each in runs:
        name = submission.files[each["subtask"]].name
        for problem in each.get("problems", []):
            tell("error", [Problem(name, problem["line"], visible(problem["message"]))])
        if each["status"] == "rejected":
            faults.append(f"run {each['id']:d} is rejected, and uses no quota")
        elif each["status"] == "failed":
            faults.append(f"the site could not score run {each['id']:d}, and has told the organizers")
    if faults:
        raise Failure("; ".join(faults))
