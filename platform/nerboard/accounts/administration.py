"""What an administrator does to an account."""

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.urls import reverse

from nerboard.accounts.models import User
from nerboard.jobs.models import Mail


def reset_path(user: User) -> str:
    """A link that sets a new password. It works once, within three days."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})


@transaction.atomic
def delete_account(user: User) -> None:
    """Remove the person. The runs and results of their teams stay."""
    user.runs.update(file_name="")
    user.questions.filter(is_public=False).delete()
    user.questions.update(text="")  # what the organizers have published of them stays
    for membership in user.memberships.select_related("team"):  # nobody may be left to revoke the link
        membership.team.invitation = ""
        membership.team.save(update_fields=["invitation"])
    addresses = EmailAddress.objects.filter(user=user).values_list("email", flat=True)
    Mail.objects.filter(to__in=[user.email, *addresses]).delete()
    LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    ).delete()
    user.delete()
