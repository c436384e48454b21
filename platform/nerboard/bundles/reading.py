"""Reads and checks a whole bundle, its data files included, and changes nothing on the site."""

import re
from dataclasses import replace
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path

from django.core.validators import URLValidator

import nerscore
from nerboard.bundles import contents
from nerboard.bundles.contents import BadBundle, Bundle, BundledGold, BundledSubtask
from nerboard.bundles.files import BundleFiles
from nerboard.bundles.tables import add_named, by_slug, note_mistakes, read_tables, require, set_fields
from nerboard.competitions.golds import columns_to_offer
from nerboard.competitions.models import Dataset, Overall, Phase, Subtask, Task, Track
from nerboard.competitions.models.phases import this_minute
from nerboard.competitions.models.tasks import one_line
from nerboard.competitions.uploads import Incoming
from nerboard.pages.zones import ANYWHERE_ON_EARTH, zone_choices
from nerboard.results.models import Reference
from nerboard.runs.batches import are_confusable
from nerboard.training.baselines import recode_gazetteer
from nerscore import Section

TABLES = ("track", "phase", "subtask", "overall")
TASK_KEYS = (*contents.TASK_FIELDS, *contents.TEXTS, *contents.LISTS, "scheme", *TABLES)
PHASE_KEYS = ("slug", "name", "time_zone", "opens_at", "deadline", *contents.PHASE_RULES)
SUBTASK_KEYS = (
    *contents.SUBTASK_FIELDS,
    "scheme",
    "ranking_metric",
    *contents.DATASET_KEYS,
    "gold",
    "reference",
)
FILE_KEYS = ("file", "name", "encoding")
REFERENCE_KEYS = ("name", "url", "phase", "track", "figures")
OVERALL_KEYS = ("slug", "name", "subtasks", "points")

SLUG_TAKEN = "the site already has a task at this address. Import it under another"


def read_bundle(source: Path | bytes, name: str, slug: str = "") -> Bundle:
    """The task in a folder or zip, under `slug` if one is given. Raises `BadBundle` with every mistake."""
    files = BundleFiles(source, name)
    top = Section(files.settings() | ({"slug": slug} if slug else {}), TASK_KEYS)
    task = _read_task(top, files)
    tracks: list[Track] = []
    for section in read_tables(top, "track", contents.TRACK_FIELDS):
        add_named(Track(), section, contents.TRACK_FIELDS, tracks)
    tracks = tracks or [Track(slug="main", name="Main")]
    phases = _read_phases(top)
    subtasks = _SubtaskReader(top, files, by_slug(phases), by_slug(tracks)).read_all()
    overalls = _read_overalls(top, by_slug(each.subtask for each in subtasks))
    if top.mistakes:
        raise BadBundle(top.mistakes)
    return Bundle(task, tracks, phases, subtasks, overalls)


def _read_task(top: Section, files: BundleFiles) -> Task:
    task = Task()
    require(top, "slug")
    set_fields(task, top, contents.TASK_FIELDS)
    task.title = task.title or task.slug
    if Task.objects.filter(slug=task.slug).exists():
        top.mistake("slug", SLUG_TAKEN)
    for key in contents.TEXTS:
        if (path := top.get(key, str)) is not None:
            with note_mistakes(top, key):
                setattr(task, key, files.text(path))
    for key in contents.LISTS:
        if key in top.values:
            lines = list(dict.fromkeys(filter(None, map(str.strip, top.texts(key)))))
            setattr(task, key, lines)
            with note_mistakes(top, key):
                one_line("".join(lines))
    return task


def _read_phases(top: Section) -> list[Phase]:
    phases: list[Phase] = []
    now = this_minute()
    for section in read_tables(top, "phase", PHASE_KEYS):
        phase = add_named(
            Phase(hourly_attempts=None), section, ("slug", "name", *contents.PHASE_RULES), phases
        )
        zone = section.get("time_zone", str) or "UTC"
        zone = ANYWHERE_ON_EARTH if zone == contents.AOE else zone
        if zone in dict(zone_choices()):
            phase.time_zone = zone
        else:
            section.mistake("time_zone", f"write '{contents.AOE}', 'UTC' or a place such as 'Europe/Prague'")
        phase.opens_at = _read_time(section, "opens_at", phase, time.min) or now
        phase.deadline = _read_time(section, "deadline", phase, time(23, 59, 59))
        if phase.deadline and phase.deadline <= phase.opens_at:
            section.mistake("deadline", "it has to come after opens_at, which is now if you leave it out")
    return phases


def _read_time(section: Section, key: str, phase: Phase, clock: time) -> datetime | None:
    """The moment in the phase's zone, unless it has an offset. A day alone means that day at `clock`."""
    value = section.values.get(key)
    if value is None:
        return None
    if not isinstance(value, date) or not 2000 <= value.year <= 2200:
        section.mistake(key, "write a day or a time without quotes, as 2030-05-31 or 2030-05-31 12:00:00")
        return None
    moment = value if isinstance(value, datetime) else datetime.combine(value, clock)
    if moment.tzinfo is None and "time_zone" not in section.values:
        section.mistake(key, f'give the phase a time_zone, such as "{contents.AOE}" or "UTC"')
    return moment if moment.tzinfo else moment.replace(tzinfo=phase.zone)


class _SubtaskReader:
    def __init__(self, top: Section, files: BundleFiles, phases: dict[str, Phase], tracks: dict[str, Track]):
        self.top, self.files, self.phases, self.tracks = top, files, phases, tracks
        self.subtasks: list[Subtask] = []

    def read_all(self) -> list[BundledSubtask]:
        if not self.top.values.get("subtask"):
            self.top.mistake("subtask", "a task needs at least one [[subtask]], which names its gold")
        return [self._read(section) for section in read_tables(self.top, "subtask", SUBTASK_KEYS)]

    def _read(self, section: Section) -> BundledSubtask:
        subtask = add_named(Subtask(), section, contents.SUBTASK_FIELDS, self.subtasks)
        self._check_slug(section, subtask)
        if not re.fullmatch(r"([a-z]{2,3}(-\w+)?)?", subtask.language, re.ASCII):
            section.mistake("language", "write a language's code, such as 'de'")
        if scheme := self._read_scheme(section) if "scheme" in section.values else self._common_scheme:
            subtask.scheme = scheme
            subtask.ranking_metric = section.choice("ranking_metric", [each.name for each in scheme.metrics])
        elif "scheme" not in section.values and "scheme" not in self.top.values:
            section.mistake("scheme", "it is missing. Give one here, or at the top for all subtasks")
        return BundledSubtask(
            subtask,
            states_language="language" in section.values,
            datasets=self._read_datasets(section, scheme),
            golds=self._read_golds(section.section("gold", None), scheme, subtask.ranking_metric),
            references=[
                self._read_reference(each, scheme)
                for each in read_tables(section, "reference", REFERENCE_KEYS)
            ],
        )

    def _check_slug(self, section: Section, subtask: Subtask) -> None:
        """Teams name their files after it, where neither case nor the kind of hyphen counts."""
        if not subtask.slug:
            return
        if subtask.slug != subtask.slug.lower() or not any(map(str.isalnum, subtask.slug)):
            section.mistake("slug", "write it in small letters or digits")
        for other in self.subtasks:
            if other.slug != subtask.slug and are_confusable(subtask.slug, other.slug):
                section.mistake("slug", f"a file's name could not tell it from '{other.slug}'")

    @cached_property
    def _common_scheme(self) -> nerscore.Scheme | None:
        return self._read_scheme(self.top)

    def _read_scheme(self, section: Section) -> nerscore.Scheme | None:
        name = section.get("scheme", str)
        if name is None:
            return None
        if not name.lower().endswith(".toml"):
            return nerscore.SCHEMES.get(section.choice("scheme", [*nerscore.SCHEMES, "FILE.toml"]))
        with note_mistakes(section, "scheme"):
            return nerscore.read_scheme(self.files.file(name), name)
        return None

    def _read_datasets(self, section: Section, scheme: nerscore.Scheme | None) -> list[tuple[str, Incoming]]:
        datasets: list[tuple[str, Incoming]] = []
        for key, kind in contents.DATASET_KEYS.items():
            if kind in Dataset.LABELLED:
                entries = {key: section.values[key]} if key in section.values else {}
            else:
                entries = {f"{key}[{n}]": each for n, each in enumerate(section.get(key, list) or [], 1)}
            for place, entry in entries.items():
                with note_mistakes(section, place):
                    file = self._read_file(_file_table(section, place, entry, FILE_KEYS))
                    if scheme and kind in Dataset.LABELLED:
                        self.files.count(positions=file.read_labelled(scheme).text.size)
                    datasets.append(
                        (kind, recode_gazetteer(file) if kind == Dataset.Kind.GAZETTEER else file)
                    )
        return datasets

    def _read_golds(
        self, section: Section, scheme: nerscore.Scheme | None, ranking_metric: str
    ) -> list[BundledGold]:
        golds = []
        for slug, entry in section.values.items():
            is_phase = section.require_among(slug, [slug], self.phases)
            with note_mistakes(section, slug):
                table = _file_table(section, slug, entry, (*FILE_KEYS, "text_columns"))
                file = self._read_file(table)
                if scheme is None:  # its own mistake is noted
                    continue
                corpus = file.read_gold(scheme, ranking_metric)
                self.files.count(positions=corpus.text.size)
                if is_phase:
                    golds.append(BundledGold(self.phases[slug], file, _read_text_columns(table, corpus)))
        return golds

    def _read_file(self, table: Section) -> Incoming:
        file = self.files.data(table.values["file"])
        name, encoding = table.get("name", str) or file.name, table.get("encoding", str) or ""
        one_line(name)
        if re.search(r"[/\\]", name) or name in (".", ".."):
            table.mistake("name", "write a file's name, without a folder")
        if not re.fullmatch(r"[\w .:-]{0,40}", encoding):
            raise ValueError("name an encoding, such as latin-1")
        if not file.content:
            raise ValueError(f"{nerscore.listed([name])} is empty")
        return replace(file, name=name, encoding=encoding)

    def _read_reference(self, section: Section, scheme: nerscore.Scheme | None) -> Reference:
        reference = Reference(track=self.tracks.get(section.choice("track", self.tracks)))
        require(section, "name")
        set_fields(reference, section, ("name", "url"))
        if reference.url:
            with note_mistakes(section, "url"):
                URLValidator(schemes=["http", "https"])(reference.url)
        if slug := section.choice("phase", self.phases, required=True):
            reference.phase = self.phases[slug]
        metrics = {each.name: each for each in scheme.metrics} if scheme else {}
        figures = section.section("figures", metrics or None)
        if not figures.values:
            section.mistake("figures", "give at least one, as a percentage under its metric's name")
        for name, value in figures.values.items():
            if type(value) not in (int, float) or not 0 <= value <= 100:
                figures.mistake(name, "write a percentage, from 0 to 100")
            elif name in metrics:
                reference.headline[name] = {metrics[name].figure: float(value)}
        return reference


def _file_table(section: Section, key: str, entry: object, keys: tuple[str, ...]) -> Section:
    """A file's entry as a table, also where it is only a path. Raises `ValueError`."""
    values = entry if isinstance(entry, dict) else {"file": entry}
    table = Section(values, keys, section.path_of(key), section.mistakes)
    if not isinstance(values.get("file"), str):
        raise ValueError('write a path in quotes, or { file = "PATH", encoding = "latin-1" }')
    return table


def _read_text_columns(table: Section, gold: nerscore.Corpus) -> list[int]:
    """Indices from 0, of numbers that count from 1."""
    numbers, count = table.get("text_columns", list) or [], len(columns_to_offer(gold))
    if all(type(number) is int and 1 <= number <= count for number in numbers):
        return sorted({number - 1 for number in numbers})
    table.mistake(
        "text_columns", f"write numbers from 1 of the gold's further columns, of which {count} can be offered"
    )
    return []


def _read_overalls(top: Section, subtasks: dict[str, Subtask]) -> list[tuple[Overall, list[Subtask]]]:
    overalls: list[Overall] = []
    members = []
    for section in read_tables(top, "overall", OVERALL_KEYS):
        overall = add_named(Overall(), section, ("slug", "name"), overalls)
        slugs = dict.fromkeys(section.texts("subtasks") if "subtasks" in section.values else subtasks)
        if section.require_among("subtasks", slugs, subtasks) and len(slugs) < 2:
            section.mistake("subtasks", "an overall board needs at least two")
        members.append([subtasks[slug] for slug in slugs if slug in subtasks])
        overall.points = points = section.get("points", list) or []
        are_numbers = all(type(each) in (int, float) and 0 <= each < 1e6 for each in points)
        if not are_numbers or points != sorted(points, reverse=True) or points[:1] == [0]:
            section.mistake("points", "write what each rank earns, from the first down, as [3, 2, 1]")
    return list(zip(overalls, members, strict=True))
