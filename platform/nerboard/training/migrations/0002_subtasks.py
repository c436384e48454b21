from typing import Any

from django.db import migrations, models


def set_subtasks(apps: Any, schema_editor: Any) -> None:
    for subtask in apps.get_model("competitions", "Subtask").objects.all():
        subtask.baselines.model.objects.filter(task=subtask.task_id).update(subtask=subtask)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("competitions", "0005_subtasks"), ("training", "0001_initial")]

    operations = [
        migrations.AddField(
            "baseline",
            "subtask",
            models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="baselines", to="competitions.subtask"
            ),
        ),
        migrations.RunPython(set_subtasks),
        migrations.AlterField(
            "baseline",
            "subtask",
            models.ForeignKey(on_delete=models.CASCADE, related_name="baselines", to="competitions.subtask"),
        ),
    ]
