from allauth.account.forms import AddEmailForm, ResetPasswordForm
from allauth.account.models import EmailAddress
from allauth.account.utils import has_verified_email
from django import forms

from nerboard.accounts.models import ApiToken, User


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What is the new token for?"}


class AddAddressForm(AddEmailForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        address: str = super().clean_email()
        is_confirmed = EmailAddress.objects.filter(email=address, verified=True).exists()
        if is_confirmed or User.objects.filter(email__iexact=address).exists():
            raise forms.ValidationError("Another account has this address.")
        return address


class ForgottenPasswordForm(ResetPasswordForm):  # type: ignore[misc]
    """A reset link hands over the account, so it goes only to an address that has been confirmed."""

    users: list[User]

    def clean_email(self) -> str:
        address: str = super().clean_email()
        self.users = [user for user in self.users if has_verified_email(user, address)]
        return address
