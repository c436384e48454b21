from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0008_gold_requests"),
        ("runs", "0004_refused_zips"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                condition=models.Q(("headline__isnull", False)),
                fields=["gold", "scorer_version", "run"],
                name="valid_scores",
            ),
        ),
    ]
