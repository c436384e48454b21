from typing import Any

from django.db import migrations, models


def set_subtasks(apps: Any, schema_editor: Any) -> None:
    for subtask in apps.get_model("competitions", "Subtask").objects.all():
        subtask.runs.model.objects.filter(task=subtask.task_id).update(subtask=subtask)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("competitions", "0005_subtasks"), ("runs", "0002_order_of_acceptance")]

    operations = [
        migrations.AddField(
            "run",
            "subtask",
            models.ForeignKey(
                null=True, on_delete=models.RESTRICT, related_name="runs", to="competitions.subtask"
            ),
        ),
        migrations.RunPython(set_subtasks),
        migrations.AlterField(
            "run",
            "subtask",
            models.ForeignKey(on_delete=models.RESTRICT, related_name="runs", to="competitions.subtask"),
        ),
        migrations.AddField(
            "run",
            "column",
            models.CharField(blank=True, help_text="The tag column that the sender named.", max_length=80),
        ),
        migrations.AddField(
            "run", "layout", models.TextField(blank=True, help_text="How the file was read.")
        ),
        migrations.AddIndex(
            "run", models.Index(fields=["phase", "subtask", "status"], name="runs_by_subtask")
        ),
    ]
