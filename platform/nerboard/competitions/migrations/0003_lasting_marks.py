from typing import Any

from django.db import migrations, models
from django.db.models import F, Q


def mark_what_is_stored(apps: Any, schema_editor: Any) -> None:
    Task, Team, Membership, LoadedDemo = (
        apps.get_model("competitions", name) for name in ("Task", "Team", "Membership", "LoadedDemo")
    )
    # Only an administrator could take a published task back, and the audit log says so.
    hidden = Task.objects.filter(
        published=False, audit_log__text__startswith="Changed as administrator: published"
    )
    Task.objects.filter(pk__in=hidden.values("pk")).update(hidden=True)
    organizers = Membership.objects.filter(Q(user__organized_tasks=F("task")) | Q(user__is_superuser=True))
    Team.objects.filter(pk__in=organizers.values("team")).update(had_organizer=True)
    for task in Task.objects.filter(Q(published=True) | Q(hidden=True), synthetic=True):
        LoadedDemo.objects.create(slug=task.slug)


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0002_readings"),
    ]

    operations = [
        migrations.CreateModel(
            name="LoadedDemo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="hidden",
            field=models.BooleanField(default=False, help_text="An administrator has unpublished it."),
        ),
        migrations.AddField(
            model_name="team",
            name="had_organizer",
            field=models.BooleanField(default=False, help_text="A member could see the gold, so no rank."),
        ),
        migrations.RunPython(mark_what_is_stored, migrations.RunPython.noop),
    ]
