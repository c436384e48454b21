"""An analysis names its training data by the stored arrays, which a revision can keep, and not by row."""

import hashlib
import json
from typing import Any

from django.db import migrations


def name_the_training_data(apps: Any, schema_editor: Any) -> None:
    arrays = dict(apps.get_model("competitions", "Dataset").objects.values_list("pk", "arrays"))
    for analysis in apps.get_model("analysis", "Analysis").objects.only("inputs"):
        if not arrays.keys() >= set(analysis.inputs["training"]):
            analysis.delete()  # its training data was replaced, so no page showed it any more
            continue
        analysis.inputs["training"] = [arrays[pk] for pk in analysis.inputs["training"]]
        analysis.fingerprint = hashlib.sha256(
            json.dumps(analysis.inputs, sort_keys=True).encode()
        ).hexdigest()
        analysis.save(update_fields=["inputs", "fingerprint"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]

    operations = [migrations.RunPython(name_the_training_data)]
