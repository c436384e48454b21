import hashlib
import secrets

from nerboard.accounts.models import ApiToken, User


def issue_token(user: User, name: str) -> str:
    """Return the token. It cannot be shown again."""
    token = f"nb_{secrets.token_hex(20)}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(token), ending=token[-4:])
    return token


def owner_of(token: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    # A random token cannot be guessed, so it needs no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
