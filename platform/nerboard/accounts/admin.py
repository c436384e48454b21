from typing import Any

from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from nerboard.accounts.administration import delete_account, reset_path
from nerboard.accounts.models import LegalPage, User

admin.site.site_header = admin.site.site_title = f"{settings.SITE_NAME} administration"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister([Group, EmailAddress, SocialAccount, SocialApp, SocialToken])
admin.site.register(LegalPage)


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    list_display = ["username", "email", "may_create_tasks", "is_superuser", "is_active", "date_joined"]
    list_filter = ["may_create_tasks", "is_superuser", "is_active"]
    search_fields = ["username", "email"]
    fields = ["username", "email", "may_create_tasks", "is_superuser", "is_active"]
    actions = ["allow_tasks", "make_reset_links"]

    @admin.action(description="Allow the selected users to create tasks", permissions=["change"])
    def allow_tasks(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self.message_user(request, f"{users.update(may_create_tasks=True)} may now create tasks.")

    @admin.action(description="Make one-time password reset links", permissions=["change"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        links = [(user, request.build_absolute_uri(reset_path(user))) for user in users]
        return render(request, "accounts/reset_links.html", {"links": links})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    # An administrator cannot demote or delete their own account, so the site always keeps one.
    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["username", "email", *(["is_superuser", "is_active"] if obj == request.user else [])]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser  # there is one kind of administrator
        obj.save()

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_account(user)
