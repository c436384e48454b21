"""Gives each task one subtask, which takes over its scheme, its files and its phases' golds."""

from typing import Any

from django.core.validators import RegexValidator
from django.db import migrations, models

ONE_LINE = RegexValidator(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]",
    "Use one line of text, without control characters.",
    inverse_match=True,
)


def add_subtasks(apps: Any, schema_editor: Any) -> None:
    for task in apps.get_model("competitions", "Task").objects.order_by("pk"):
        scheme = {"name": task.scheme_name} | ({"classes": task.classes} if task.classes else {})
        subtask = task.subtasks.create(
            scheme_definition=scheme, ranking_metric=task.ranking_metric, language=task.language
        )
        task.datasets.update(subtask=subtask, scheme_definition=scheme)
        for phase in task.phases.all():
            phase.golds.update(subtask=subtask, scheme_definition=scheme)
            versions = {name: getattr(phase, name) for name in ("gold_id", "scorer_version", "next_gold_id")}
            phase.evaluations.create(subtask=subtask, **versions)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("competitions", "0004_gold_leaks")]

    operations = [
        migrations.CreateModel(
            "Subtask",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scheme_definition", models.JSONField(help_text="Read and set it through `scheme`.")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="subtasks", to="competitions.task"
                    ),
                ),
                ("slug", models.SlugField(default="main", verbose_name="short name")),
                ("name", models.CharField(default="Main", max_length=60, validators=[ONE_LINE])),
                ("ranking_metric", models.CharField(max_length=40)),
                ("language", models.CharField(blank=True, max_length=10)),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("task", "slug"), name="one_subtask_per_slug")
                ],
            },
        ),
        migrations.CreateModel(
            "Overall",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="overalls", to="competitions.task"
                    ),
                ),
                ("slug", models.SlugField(verbose_name="short name")),
                ("name", models.CharField(max_length=60, validators=[ONE_LINE])),
                ("subtasks", models.ManyToManyField(related_name="overalls", to="competitions.subtask")),
                (
                    "points",
                    models.JSONField(
                        blank=True, default=list, help_text="What each rank earns. Empty for the mean."
                    ),
                ),
            ],
            options={
                "verbose_name": "overall board",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("task", "slug"), name="one_overall_per_slug")
                ],
            },
        ),
        migrations.CreateModel(
            "Evaluation",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="evaluations", to="competitions.phase"
                    ),
                ),
                (
                    "subtask",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="evaluations", to="competitions.subtask"
                    ),
                ),
                (
                    "gold",
                    models.OneToOneField(
                        null=True, on_delete=models.SET_NULL, related_name="shown_in", to="competitions.gold"
                    ),
                ),
                ("scorer_version", models.CharField(blank=True, max_length=20)),
                (
                    "next_gold",
                    models.OneToOneField(
                        null=True, on_delete=models.SET_NULL, related_name="coming_in", to="competitions.gold"
                    ),
                ),
            ],
            options={
                "ordering": ["subtask_id"],
                "constraints": [
                    models.UniqueConstraint(fields=("phase", "subtask"), name="one_evaluation_per_pair")
                ],
            },
        ),
        migrations.AddField(
            "gold",
            "subtask",
            models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="golds", to="competitions.subtask"
            ),
        ),
        migrations.AddField(
            "dataset",
            "subtask",
            models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="datasets", to="competitions.subtask"
            ),
        ),
        *(
            migrations.AddField(
                name,
                "scheme_definition",
                models.JSONField(default=dict, help_text="Read and set it through `scheme`."),
                preserve_default=False,
            )
            for name in ("gold", "dataset")
        ),
        migrations.RunPython(add_subtasks),
        migrations.AlterField(
            "gold",
            "subtask",
            models.ForeignKey(on_delete=models.CASCADE, related_name="golds", to="competitions.subtask"),
        ),
        migrations.AlterField(
            "dataset",
            "subtask",
            models.ForeignKey(on_delete=models.CASCADE, related_name="datasets", to="competitions.subtask"),
        ),
        migrations.RemoveConstraint("gold", "one_gold_per_version"),
        migrations.AddConstraint(
            "gold",
            models.UniqueConstraint(fields=("phase", "subtask", "version"), name="one_gold_per_number"),
        ),
        *(migrations.RemoveField("phase", name) for name in ("gold", "scorer_version", "next_gold")),
        *(
            migrations.RemoveField("task", name)
            for name in ("scheme_name", "classes", "ranking_metric", "language")
        ),
    ]
