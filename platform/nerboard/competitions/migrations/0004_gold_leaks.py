from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def convert_overlaps(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """`waived` stood both for an organizer's decision and for a share of under a tenth."""
    leaks: Any = apps.get_model("competitions", "GoldLeak").objects
    for leak in leaks.select_related("gold"):
        leak.share = leak.sentences / leak.gold.statistics["sentences"]
        leak.is_substantial = not leak.waived or leak.share > 0.1
        leak.waived = leak.waived and leak.is_substantial
        leak.save()
    apps.get_model("competitions", "Gold").objects.update(needs_check=True)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # or the table cannot be altered next


def leaks_of(model: str) -> migrations.AlterField:
    key: models.ForeignKey[Any, Any] = models.ForeignKey(
        f"competitions.{model}", django.db.models.deletion.CASCADE, related_name="leaks"
    )
    return migrations.AlterField("goldleak", model, key)


class Migration(migrations.Migration):
    # The revisions are filled from the model that is renamed here.
    dependencies = [("competitions", "0003_lasting_marks"), ("results", "0003_fill_revisions")]

    operations = [
        migrations.RenameModel("Overlap", "GoldLeak"),
        leaks_of("dataset"),
        leaks_of("gold"),
        migrations.AddField("goldleak", "share", models.FloatField(default=0), preserve_default=False),
        migrations.AddField("goldleak", "of_names", models.BooleanField(default=False)),
        migrations.AddField(
            "goldleak", "is_substantial", models.BooleanField(default=True), preserve_default=False
        ),
        migrations.AddField(
            "gold",
            "needs_check",
            models.BooleanField(default=False, help_text="The leak guard has to compare it again."),
        ),
        migrations.RunPython(convert_overlaps),
        migrations.RemoveField("goldleak", "sentences"),
    ]
