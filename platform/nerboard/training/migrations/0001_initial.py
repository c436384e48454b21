import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import nerboard.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("competitions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Baseline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipe", models.CharField(max_length=20)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("working", "Working"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("stage", models.CharField(blank=True, max_length=120)),
                ("error", models.TextField(blank=True)),
                ("model", nerboard.storage.StoredName(blank=True, max_length=80)),
                ("command", models.TextField(help_text="Trains the same model from the task's downloads.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="baselines",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
