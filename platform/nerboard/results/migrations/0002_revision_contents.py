import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0003_lasting_marks"),
        ("results", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="descriptions",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="revision",
            name="names",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="revision",
            name="splits",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="revision",
            name="spreads",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="revision",
            name="training",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="TrainingCopy",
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
                        help_text="The original's `Dataset.arrays`.", max_length=80, unique=True
                    ),
                ),
                ("arrays", models.BinaryField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="competitions.task"
                    ),
                ),
            ],
        ),
    ]
