import hashlib
import secrets

from django.db import transaction

from nerboard.accounts.models import User


def issue_token(user: User, name: str) -> str:
    """A new token. It cannot be shown again."""
    token, fields = _new_secret()
    user.tokens.create(name=name, **fields)
    return token


@transaction.atomic
def order_token(user: User, name: str) -> bool:
    """Whether the name is free. `collect_token` makes the secret, so ordering twice is harmless."""
    User.objects.select_for_update().get(pk=user.pk)
    if token := user.tokens.filter(name=name).first():
        return not token.ending
    user.tokens.create(name=name, digest=_new_secret()[1]["digest"], ending="")
    return True


def collect_token(user: User) -> str:
    """The token that the user has ordered and not yet seen, or nothing. It cannot be shown again."""
    unseen = user.tokens.filter(ending="")
    token, fields = _new_secret()
    ordered = unseen.last()
    return token if ordered and unseen.filter(pk=ordered.pk).update(**fields) else ""


def _new_secret() -> tuple[str, dict[str, str]]:
    """A token, and what is stored of it."""
    token = f"nb_{secrets.token_hex(20)}"
    return token, {"digest": _digest(token), "ending": token[-4:]}


def owner_of(token: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    # A random token cannot be guessed, so it needs no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
