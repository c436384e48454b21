from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class JobsConfig(AppConfig):
    name = "nerboard.jobs"

    def ready(self) -> None:
        # Each app's `work` module declares its kinds of job and its periodic chores.
        autodiscover_modules("work")
