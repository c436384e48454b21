from typing import Any

from django.db import migrations, models


def set_own_data(apps: Any, schema_editor: Any) -> None:
    apps.get_model("training", "Baseline").objects.update(trained_on=models.F("subtask"))
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("training", "0002_subtasks")]

    operations = [
        migrations.AddField(
            "baseline",
            "trained_on",
            models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="+", to="competitions.subtask"
            ),
        ),
        migrations.AddField("baseline", "encoder", models.CharField(blank=True, max_length=200)),
        migrations.AddField("baseline", "warnings", models.JSONField(default=list)),
        migrations.AddField(
            "baseline",
            "inputs",
            models.JSONField(default=dict, help_text="Its datasets and options. Release 0.1.0 kept none."),
        ),
        migrations.AddField(
            "baseline",
            "only_classes",
            models.JSONField(default=list, help_text="If any, its runs have just these classes."),
        ),
        migrations.AddField(
            "baseline", "file_name", models.CharField(default="baseline.model", max_length=80)
        ),
        migrations.RunPython(set_own_data),
    ]
