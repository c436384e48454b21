import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import nerboard.storage


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0007_questions_and_contact"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="gold",
            name="is_reminded",
            field=models.BooleanField(default=False, help_text="Organizers were told that it still waits."),
        ),
        migrations.CreateModel(
            name="GoldRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("apply", "Apply"),
                            ("copy", "Copy"),
                            ("scheme", "Scheme"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.TextField()),
                ("arguments", models.JSONField(default=dict)),
                (
                    "file",
                    nerboard.storage.StoredName(
                        blank=True, help_text="An upload that has yet to be read.", max_length=80
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("stopped", "Stopped")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("problems", models.JSONField(default=list, help_text="Why it was stopped.")),
                (
                    "needs_attention",
                    models.BooleanField(default=False, help_text="No organizer has seen its problems."),
                ),
                (
                    "difference",
                    models.JSONField(default=dict, help_text="What the preview changes, ready to show."),
                ),
                (
                    "evaluations",
                    models.ManyToManyField(related_name="gold_requests", to="competitions.evaluation"),
                ),
                (
                    "organizer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "preview",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="upload",
                        to="competitions.gold",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gold_requests",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
