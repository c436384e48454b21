from typing import Any

from django.db import migrations, models

MOVED = ("scorer_version", "ranking_metric", "spreads", "splits", "training")
# The metrics that each scheme had in release 0.1.0.
CNEC = "structured structured-supertype structured-span conll conll-inner lenient word"
METRICS = {
    "germeval": "strict loose outer inner accuracy",
    "conll": "conll lenient word accuracy",
    "cnec1": CNEC,
    "cnec2": CNEC,
}


def add_parts(apps: Any, schema_editor: Any) -> None:
    for revision in apps.get_model("results", "Revision").objects.all():
        revision.parts.create(
            subtask_id=revision.gold.subtask_id,
            gold=revision.gold,
            metric_names=METRICS[revision.gold.scheme_definition["name"]].split(),
            rows=revision.entries,
            **{name: getattr(revision, name) for name in MOVED},
        )
    schema_editor.connection.check_constraints()


def set_subtasks(apps: Any, schema_editor: Any) -> None:
    for subtask in apps.get_model("competitions", "Subtask").objects.all():
        subtask.references.model.objects.filter(phase__task=subtask.task_id).update(subtask=subtask)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("competitions", "0005_subtasks"), ("results", "0003_fill_revisions")]

    operations = [
        migrations.AddField(
            "reference",
            "subtask",
            models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="references", to="competitions.subtask"
            ),
        ),
        migrations.RunPython(set_subtasks),
        migrations.AlterField(
            "reference",
            "subtask",
            models.ForeignKey(on_delete=models.CASCADE, related_name="references", to="competitions.subtask"),
        ),
        migrations.CreateModel(
            "RevisionPart",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="parts", to="results.revision"),
                ),
                (
                    "subtask",
                    models.ForeignKey(on_delete=models.RESTRICT, related_name="+", to="competitions.subtask"),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        null=True, on_delete=models.RESTRICT, related_name="+", to="competitions.gold"
                    ),
                ),
                ("scorer_version", models.CharField(max_length=20)),
                ("ranking_metric", models.CharField(max_length=40)),
                (
                    "metric_names",
                    models.JSONField(default=list, help_text="A built-in scheme may gain metrics later."),
                ),
                (
                    "rows",
                    models.JSONField(
                        default=list, help_text="`results.entries.Entry` as JSON, for all tracks."
                    ),
                ),
                ("spreads", models.JSONField(default=dict)),
                ("splits", models.JSONField(default=list)),
                ("training", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["subtask_id"],
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "subtask"), name="one_part_per_subtask")
                ],
            },
        ),
        migrations.RunPython(add_parts),
        *(migrations.RemoveField("revision", name) for name in ("gold", "entries", *MOVED)),
        migrations.AddField(
            "revision", "overall", models.JSONField(default=list, help_text="Its overall boards.")
        ),
    ]
