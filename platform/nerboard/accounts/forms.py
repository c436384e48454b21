from allauth.account.forms import AddEmailForm, BaseSignupForm, ResetPasswordForm, SignupForm
from allauth.account.utils import has_verified_email
from allauth.socialaccount.forms import SignupForm as SocialSignupForm
from django import forms

from nerboard.accounts.addresses import is_held
from nerboard.accounts.models import ApiToken, User


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What is the new token for?"}


class _IgnoresClaims(BaseSignupForm):  # type: ignore[misc]
    """allauth would also refuse an address that another account has merely typed in."""

    def validate_unique_email(self, address: str) -> str:
        return str(super().validate_unique_email(address)) if is_held(address) else address


class SignUpForm(_IgnoresClaims, SignupForm):  # type: ignore[misc]
    pass


class ProviderSignUpForm(_IgnoresClaims, SocialSignupForm):  # type: ignore[misc]
    pass


class AddAddressForm(AddEmailForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        address: str = super().clean_email()
        if is_held(address):
            raise forms.ValidationError("Another account has this address.")
        return address


class ForgottenPasswordForm(ResetPasswordForm):  # type: ignore[misc]
    """A reset link hands over the account, so it goes only to an address that has been confirmed."""

    users: list[User]

    def clean_email(self) -> str:
        address: str = super().clean_email()
        self.users = [user for user in self.users if has_verified_email(user, address)]
        return address
