"""What a baseline is trained on, and the command that does the same at home."""

import shlex
from dataclasses import dataclass
from typing import Any

import nerbaselines
from nerbaselines.languages import NO_LANGUAGE
from nerboard.competitions.datasets import offered_datasets, public_classes
from nerboard.competitions.models import Dataset, Gold
from nerboard.training.borrowing import shared_classes
from nerboard.training.models import Baseline

FILE_OPTIONS = {Dataset.Kind.DEV.value: "--dev", Dataset.Kind.GAZETTEER.value: "--gazetteer"}


@dataclass(frozen=True)
class Inputs:
    train: Dataset
    further_files: list[Dataset]
    # Of `nerbaselines.train`.
    options: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        """Equal for trainings that give the same model."""
        datasets = [each.pk for each in (self.train, *self.further_files)]
        return {"datasets": datasets, "options": self.options, "metric": self.train.subtask.ranking_metric}

    def command(self, model_name: str) -> str:
        words = ["nerbaselines", "train", f"./{self.train.download_name}", "--model", model_name]
        for name, value in self.options.items():
            words += [f"--{name}", value or "none"]
        words += _scheme_options(self.train)
        words += ["--encoding", self.train.encoding] if self.train.encoding else []
        for dataset in self.further_files:
            words += [FILE_OPTIONS[dataset.kind], f"./{dataset.download_name}"]
        return shlex.join(words)


def inputs_of(baseline: Baseline, golds: list[Gold]) -> Inputs:
    """The files as they are now, and the options. Raises `BaselineError` if the training data is gone."""
    files = baseline.task.datasets.filter(subtask=baseline.trained_on_id)
    train = files.filter(kind=Dataset.Kind.TRAIN).first()
    if train is None:
        raise nerbaselines.BaselineError("The training data was removed before the training began.")
    further_files = list(files.filter(kind__in=FILE_OPTIONS, pk__in=offered_datasets(baseline.task)))
    options: dict[str, Any] = {"recipe": baseline.recipe}
    if baseline.encoder:
        options["encoder"] = baseline.encoder
    if baseline.language:
        is_known = baseline.language in nerbaselines.LANGUAGES
        options["language"] = baseline.language if is_known else NO_LANGUAGE
    labelled = [each.corpus() for each in (train, *further_files) if each.kind in Dataset.LABELLED]
    # Further columns are read only if the labelled data and each text that teams get have as many.
    if len({len(corpus.columns) for corpus in [*labelled, *(gold.text() for gold in golds)]}) > 1:
        options["columns"] = []
    return Inputs(train, further_files, options)


def classes_to_keep(baseline: Baseline, train: Dataset) -> list[str]:
    """Those of borrowed data that the subtask has too. Empty if the model's entities all stay."""
    shared = shared_classes(train, public_classes(baseline.subtask)) if baseline.is_borrowed else []
    return shared if len(shared) < len(train.statistics["classes"]) else []


def _scheme_options(train: Dataset) -> list[str]:
    stored = train.scheme_definition
    if "file" in stored or train.subtask.ranking_metric != train.scheme.ranking_metric:
        return ["--scheme", f"./{train.subtask.stem('scheme')}.toml"]
    classes = ["--classes", ",".join(stored["classes"])] if "classes" in stored else []
    return ["--scheme", stored["name"], *classes]
