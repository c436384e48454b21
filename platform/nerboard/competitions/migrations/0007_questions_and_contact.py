import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import nerboard.competitions.models.tasks


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0006_evaluation_stamp"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="announcement",
            name="edited_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="announcement",
            name="mailed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="membership",
            name="wants_announcements",
            field=models.BooleanField(default=True, help_text="By mail."),
        ),
        migrations.AddField(
            model_name="task",
            name="contact",
            field=models.CharField(
                blank=True,
                max_length=200,
                validators=[
                    django.core.validators.RegexValidator(
                        "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                        "Use one line of text, without control characters.",
                        inverse_match=True,
                    ),
                    nerboard.competitions.models.tasks.address_or_link,
                ],
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="organized_by",
            field=models.CharField(
                blank=True,
                max_length=400,
                validators=[
                    django.core.validators.RegexValidator(
                        "[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]",
                        "Use one line of text, without control characters.",
                        inverse_match=True,
                    )
                ],
            ),
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(help_text="Empty once the asker's account is deleted.")),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("is_answer_unread", models.BooleanField(default=False)),
                ("is_public", models.BooleanField(default=False)),
                ("public_text", models.TextField(blank=True)),
                (
                    "asker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="competitions.task",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to="competitions.team",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
