from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from nerboard.jobs.kinds import retry
from nerboard.jobs.models import Job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin[Job]):
    list_display = ["id", "kind", "subject", "task", "queue", "state", "attempts", "created_at", "error"]
    list_filter = ["state", "queue"]
    list_select_related = ["task"]
    actions = ["try_again"]

    @admin.action(description="Try the selected failed jobs again", permissions=["view"])
    def try_again(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            retry(job)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False
