from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("competitions", "0005_subtasks")]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="stamp",
            field=models.CharField(blank=True, help_text="Changes with its runs and scores.", max_length=32),
        )
    ]
