from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="legalpage",
            name="kind",
            field=models.CharField(
                choices=[
                    ("privacy", "Privacy"),
                    ("legal", "Legal notice"),
                    ("contact", "Contact the administrator"),
                ],
                max_length=10,
                unique=True,
            ),
        ),
    ]
