import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import nerboard.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("competitions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", nerboard.storage.StoredName(max_length=80)),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("encoding", models.CharField(blank=True, max_length=40)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(blank=True, max_length=80)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("scored", "Scored"),
                            ("rejected", "Rejected"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("problems", models.JSONField(default=list)),
                (
                    "warnings",
                    models.JSONField(
                        default=list, help_text="Only those that do not depend on the gold's labels."
                    ),
                ),
                (
                    "predictions",
                    models.CharField(
                        blank=True, help_text="A hash of the spans, in whatever format.", max_length=64
                    ),
                ),
                ("by_organizers", models.BooleanField(default=False)),
                ("chosen", models.BooleanField(default=False)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("disqualified_for", models.CharField(blank=True, max_length=240)),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="runs",
                        to="competitions.phase",
                    ),
                ),
                (
                    "submitted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="competitions.task",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="runs",
                        to="competitions.team",
                    ),
                ),
                (
                    "track",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="runs",
                        to="competitions.track",
                    ),
                ),
            ],
            options={
                "ordering": ["-received_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scorer_version", models.CharField(max_length=20)),
                ("problems", models.JSONField(default=list)),
                (
                    "headline",
                    models.JSONField(
                        help_text="`metrics` without classes and slices; boards read only this.", null=True
                    ),
                ),
                ("arrays", nerboard.storage.StoredName(blank=True, max_length=80)),
                ("signature", models.CharField(blank=True, max_length=200)),
                (
                    "warnings",
                    models.JSONField(default=list, help_text="Those that depend on the gold's labels."),
                ),
                ("metrics", models.JSONField(null=True)),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="competitions.gold",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="runs.run"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["phase", "team", "received_at"], name="runs_run_phase_i_60208a_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["phase", "status"], name="runs_run_phase_i_794e2a_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["task", "received_at", "id"], name="runs_run_task_id_c7c78a_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["task", "predictions", "team"], name="runs_run_task_id_029247_idx"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                condition=models.Q(("headline__isnull", True)), fields=["gold"], name="flagged_scores"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                fields=("run", "gold", "scorer_version"), name="one_score_per_versions"
            ),
        ),
    ]
