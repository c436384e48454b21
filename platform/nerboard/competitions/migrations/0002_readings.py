import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation

import nerboard.storage


def fill_statistics(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("competitions", "Dataset").objects.filter(statistics__isnull=True).update(statistics={})
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # or the table cannot be altered next


def arrays() -> nerboard.storage.StoredName:
    return nerboard.storage.StoredName(
        blank=True, help_text="Empty if the file holds no labelled text.", max_length=80
    )


def fields_of_both(model: str) -> list[Operation]:
    problems = models.JSONField(default=list, help_text="Why the scorer kept an earlier version's reading.")
    # Release 0.1.0 had scorer version 1.
    scorer_version = models.CharField(default="1", max_length=20)
    return [
        migrations.AddField(model, "problems", problems),
        migrations.AddField(model, "scorer_version", scorer_version, preserve_default=False),
        migrations.AlterField(model, "statistics", models.JSONField(default=dict)),
    ]


class Migration(migrations.Migration):
    dependencies = [("competitions", "0001_initial")]

    operations = [
        migrations.RunPython(fill_statistics),
        *fields_of_both("dataset"),
        *fields_of_both("gold"),
        migrations.AddField("dataset", "warnings", models.JSONField(default=list)),
        migrations.AlterField("gold", "arrays", arrays()),
        migrations.CreateModel(
            name="EarlierReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scorer_version", models.CharField(max_length=20)),
                ("arrays", arrays()),
                ("statistics", models.JSONField(default=dict)),
                ("warnings", models.JSONField(default=list)),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_readings",
                        to="competitions.gold",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("gold", "scorer_version"), name="one_reading_per_scorer_version"
                    )
                ]
            },
        ),
    ]
