import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import nerboard.competitions.models.phases
import nerboard.competitions.models.tasks
import nerboard.competitions.models.teams
import nerboard.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("train", "Training data"),
                            ("dev", "Development data"),
                            ("gazetteer", "Gazetteer"),
                            ("other", "Other file"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "arrays",
                    nerboard.storage.StoredName(
                        blank=True, help_text="Empty if the file holds no labelled text.", max_length=80
                    ),
                ),
                ("statistics", models.JSONField(null=True)),
                (
                    "unchecked",
                    models.BooleanField(
                        default=False, help_text="Held back, since it may hide gold, as in a zip."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Gold",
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
                ("version", models.PositiveIntegerField()),
                ("note", models.CharField(blank=True, max_length=240)),
                ("arrays", nerboard.storage.StoredName(max_length=80)),
                ("statistics", models.JSONField()),
                ("warnings", models.JSONField(default=list)),
                (
                    "text_columns",
                    models.JSONField(default=list, help_text="Further columns of the unlabelled test file."),
                ),
                ("shown_since", models.DateTimeField(null=True)),
                ("released_at", models.DateTimeField(null=True)),
                ("same_text", models.ManyToManyField(to="competitions.gold")),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="Overlap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sentences", models.PositiveIntegerField()),
                ("waived", models.BooleanField(default=False)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overlaps",
                        to="competitions.dataset",
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overlaps",
                        to="competitions.gold",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Phase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                ("time_zone", models.CharField(default="Etc/GMT+12", max_length=60)),
                (
                    "opens_at",
                    models.DateTimeField(
                        default=nerboard.competitions.models.phases.this_minute, verbose_name="opening"
                    ),
                ),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public leaderboard"),
                            ("own", "Own scores only"),
                            ("blind", "Blind"),
                        ],
                        default="public",
                        max_length=10,
                    ),
                ),
                ("anonymous", models.BooleanField(default=False, verbose_name="anonymous leaderboard")),
                ("detail", models.BooleanField(default=False, verbose_name="show detail while open")),
                (
                    "counting",
                    models.CharField(
                        choices=[
                            ("best", "The best run"),
                            ("last", "The last run"),
                            ("chosen", "The run that the team chooses, or else its last"),
                        ],
                        default="best",
                        max_length=10,
                        verbose_name="which run counts",
                    ),
                ),
                (
                    "daily_quota",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="runs per day"),
                ),
                (
                    "total_quota",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="runs in total"),
                ),
                (
                    "hourly_attempts",
                    models.PositiveSmallIntegerField(
                        blank=True, default=30, null=True, verbose_name="uploads per hour"
                    ),
                ),
                ("scorer_version", models.CharField(blank=True, max_length=20)),
                (
                    "stamp",
                    models.CharField(
                        blank=True, help_text="Changes whenever the phase is locked.", max_length=32
                    ),
                ),
                (
                    "publish_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="publish the results at"),
                ),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "gold",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="competitions.gold",
                    ),
                ),
                (
                    "next_gold",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="competitions.gold",
                    ),
                ),
            ],
            options={
                "ordering": ["opens_at", "pk"],
            },
        ),
        migrations.AddField(
            model_name="gold",
            name="phase",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="golds", to="competitions.phase"
            ),
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\Anew\\Z", "This address is taken by the site itself.", inverse_match=True
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        max_length=120,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                (
                    "summary",
                    models.CharField(
                        blank=True,
                        max_length=240,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                ("description", models.TextField(blank=True)),
                ("rules", models.TextField(blank=True)),
                ("terms", models.TextField(blank=True)),
                ("scheme_name", models.CharField(max_length=20, verbose_name="scheme")),
                (
                    "classes",
                    models.JSONField(
                        blank=True, default=list, help_text="Empty for the scheme's own classes."
                    ),
                ),
                ("ranking_metric", models.CharField(max_length=40)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "methods",
                    models.JSONField(blank=True, default=nerboard.competitions.models.tasks.usual_methods),
                ),
                (
                    "features",
                    models.JSONField(blank=True, default=nerboard.competitions.models.tasks.usual_features),
                ),
                (
                    "registration",
                    models.CharField(
                        choices=[
                            ("open", "Open to anyone with an account"),
                            ("approval", "An organizer approves each team"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("published", models.BooleanField(default=False)),
                ("synthetic", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organizers",
                    models.ManyToManyField(related_name="organized_tasks", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="phase",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="phases", to="competitions.task"
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="datasets", to="competitions.task"
            ),
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("automatic", models.BooleanField(default=False)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "about",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_log",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        max_length=120,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                ("text", models.TextField(help_text="Markdown.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                        verbose_name="team name",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("participant", "Participant"),
                            ("baseline", "Baseline"),
                            ("trial", "Trial"),
                        ],
                        default="participant",
                        max_length=12,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for approval"),
                            ("approved", "Approved"),
                            ("declined", "Declined"),
                        ],
                        default="approved",
                        max_length=10,
                    ),
                ),
                ("invitation", models.CharField(blank=True, db_index=True, max_length=40)),
                (
                    "alias_seed",
                    models.CharField(default=nerboard.competitions.models.teams.new_code, max_length=40),
                ),
                ("accepted_terms", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "system_name",
                    models.CharField(
                        blank=True,
                        max_length=80,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                (
                    "institution",
                    models.CharField(
                        blank=True,
                        max_length=160,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                ("paper_url", models.URLField(blank=True, verbose_name="link to the paper")),
                ("code_url", models.URLField(blank=True, verbose_name="link to the code")),
                ("methods", models.JSONField(blank=True, default=list)),
                ("features", models.JSONField(blank=True, default=list)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="competitions.task",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="competitions.team",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deadline", models.DateTimeField()),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="competitions.phase",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="competitions.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Track",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                (
                    "description",
                    models.CharField(
                        blank=True,
                        max_length=240,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                                "Use one line of text, without control characters.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tracks",
                        to="competitions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="gold",
            constraint=models.UniqueConstraint(fields=("phase", "version"), name="one_gold_per_version"),
        ),
        migrations.AddConstraint(
            model_name="phase",
            constraint=models.UniqueConstraint(fields=("task", "slug"), name="one_phase_per_slug"),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("task", "kind", "name"), name="one_team_per_name"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("task", "user"), name="one_team_per_person"),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.UniqueConstraint(fields=("phase", "team"), name="one_extension_per_team"),
        ),
        migrations.AddConstraint(
            model_name="track",
            constraint=models.UniqueConstraint(fields=("task", "slug"), name="one_track_per_slug"),
        ),
    ]
