from typing import Any

from django import template

from nerboard.accounts.models import LegalPage

register = template.Library()


@register.inclusion_tag("accounts/_administrator.html")
def administrator_contact() -> dict[str, Any]:
    """How to reach the site's administrator, for a page that says to ask them."""
    written = dict(LegalPage.objects.values_list("kind", "text"))
    return {"contact": written.get("contact"), "has_legal_notice": "legal" in written}
