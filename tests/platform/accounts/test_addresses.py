"""An address that an account has typed in as a further one, and never confirmed."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.core.cache import cache
from django.test import Client

from nerboard.accounts.models import User
from tests.platform.accounts.test_accounts import SIGN_UP
from tests.platform.accounts.test_mail import add_address, gets_a_reset_link
from tests.platform.world import client_of, new_user, work_off

ADDRESS = SIGN_UP["email"]


def last_link(outbox):
    work_off()
    return re.search(r"/accounts/confirm-email/\S+", outbox[-1].body)[0]


def holders():
    return list(EmailAddress.objects.filter(email=ADDRESS).values_list("user__username", "verified"))


def test_it_does_not_keep_its_owner_from_signing_up(client, outbox):
    add_address(client_of(new_user("squatter")), ADDRESS)
    squatters_link = last_link(outbox)
    client.post("/accounts/signup/", SIGN_UP | {"email": ADDRESS.upper()})
    Client().post(squatters_link)  # the owner has this mail too, and may take it for her own
    assert holders() == [("newcomer", False)]
    assert not gets_a_reset_link(ADDRESS, outbox)
    EmailAddress.objects.get(email=ADDRESS).set_verified()
    assert gets_a_reset_link(ADDRESS, outbox)
    assert ("newcomer" in outbox[-1].body, "squatter" in outbox[-1].body) == (True, False)


def test_a_sign_up_that_fails_takes_it_from_nobody(client):
    add_address(client_of(new_user("first")), ADDRESS)
    client.post("/accounts/signup/", SIGN_UP | {"password2": "another one"})
    assert holders() == [("first", False)]


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_once_it_is_confirmed_or_the_main_one_no_other_account_has_it(client, outbox, is_confirmed):
    rival, owner = client_of(new_user("rival")), client_of(new_user("owner"))
    make_main = {"action_primary": "", "email": ADDRESS}
    for each in (rival, owner):
        cache.clear()  # an address gets one confirmation mail in three minutes
        add_address(each, ADDRESS)
    if is_confirmed:
        owner.post(last_link(outbox))
    else:
        owner.post("/accounts/email/", make_main)
    rival.post("/accounts/email/", make_main)  # from a page that still lists it
    assert "already registered" in client.post("/accounts/signup/", SIGN_UP).text
    assert holders() == [("owner", is_confirmed)]
    assert User.objects.get(username="rival").email == "rival@example.org"
