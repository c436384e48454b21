"""Whose an email address is.

An account holds its main address and those that it has confirmed. Anyone can type in a further one, so that
is only a claim, and lapses as soon as another account holds the address.
"""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import email_changed, email_confirmed
from django.dispatch import receiver

from nerboard.accounts.models import User


def is_held(address: str) -> bool:
    is_confirmed: bool = EmailAddress.objects.is_verified(address)
    return is_confirmed or User.objects.filter(email__iexact=address).exists()


def drop_claims(address: str) -> None:
    """Take the address from the accounts that only claim it. Their confirmation links stop working."""
    unconfirmed = EmailAddress.objects.filter(email=address.lower(), verified=False)
    unconfirmed.exclude(user__email__iexact=address).delete()


@receiver(email_confirmed)
def _drop_claims_on_confirmation(email_address: EmailAddress, **signal: Any) -> None:
    drop_claims(email_address.email)


@receiver(email_changed)
def _drop_claims_on_new_main_address(to_email_address: EmailAddress, **signal: Any) -> None:
    drop_claims(to_email_address.email)
