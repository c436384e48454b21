from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

import nerbaselines
import nerscore
from nerboard.competitions.creation import add_phase, create_task
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Dataset, Phase, Subtask, Task
from nerboard.competitions.receipts import summary_of, warnings_on
from nerboard.competitions.uploads import Incoming
from nerboard.management.base import SiteCommand
from nerboard.training.baselines import DEFAULT_RECIPE, start_baselines

FILES = ("gold", *Dataset.LABELLED)


class Command(SiteCommand):
    help = "Create a public task for trials and scripts: one open phase, one track, no quota, full detail."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--scheme", required=True, help=f"{', '.join(nerscore.SCHEMES)}, or a .toml file")
        parser.add_argument("--gold", required=True, type=Path, help="a file, a folder or a zip")
        parser.add_argument("--train", type=Path, help="training data; a baseline is trained on it")
        parser.add_argument("--dev", type=Path, help="development data")
        parser.add_argument(
            "--blind", action="store_true", help="teams learn only that their files are valid"
        )
        parser.add_argument("--title", default="")
        parser.add_argument("--encoding", default="", help="of the files (default: UTF-8)")
        for kind in FILES:
            parser.add_argument(f"--{kind}-encoding", metavar="ENCODING", help=f"of --{kind} alone")
        parser.add_argument("--language", default="", choices=list(nerbaselines.LANGUAGES), metavar="CODE")

    def handle(self, *args: Any, slug: str, scheme: str, blind: bool, **options: Any) -> None:
        try:
            found = nerscore.find_scheme(scheme)
        except ValueError as error:
            raise CommandError(str(error)) from None
        task = Task(slug=slug, title=options["title"] or slug)
        subtask = Subtask.under(found, language=options["language"])
        files = {
            kind: Incoming.from_path(options[kind], options[f"{kind}_encoding"] or options["encoding"])
            for kind in FILES
            if options[kind]
        }
        for kind, file in files.items():  # a bad file must leave no half-made task
            (file.read_gold if kind == "gold" else file.read_labelled)(subtask.scheme)
        create_task(task, None, subtask)
        visibility = Phase.Visibility.BLIND if blind else Phase.Visibility.PUBLIC
        phase = add_phase(
            task, "Test", visibility=visibility, detail=True, hourly_attempts=None, time_zone="UTC"
        )
        gold = add_gold(phase.evaluation_of(subtask.pk), files.pop("gold"), None)
        datasets = [add_dataset(subtask, kind, file, None) for kind, file in files.items()]
        task.published = True
        task.save(update_fields=["published"])
        for warning in warnings_on([gold, *datasets]):
            self.stderr.write(f"Warning: {warning}")
        self.stdout.write(f"Created {task.get_absolute_url()} ({gold.counts}).")
        self.stdout.write(f"The gold was read as {gold.corpus().layout}.")
        for dataset in datasets:
            self.stdout.write(summary_of(dataset))
        if Dataset.Kind.TRAIN in files:
            (baseline,) = start_baselines({subtask: subtask}, DEFAULT_RECIPE, None, on_any_data=True)
            self.stdout.write(f"The {baseline} is queued.")
