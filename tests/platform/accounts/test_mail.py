import re
import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client

from nerboard.accounts.models import User
from nerboard.jobs.attempts import run_next
from nerboard.jobs.models import Job
from nerboard.jobs.work import queue_mail
from tests.platform.accounts.test_accounts import SIGN_UP
from tests.platform.world import client_of, new_user, work_off


def add_address(client, address):
    return client.post("/accounts/email/", {"action_add": "", "email": address}, follow=True).text


def gets_a_reset_link(address, outbox):
    Client().post("/accounts/password/reset/", {"email": address})
    work_off()
    assert outbox[-1].to == [address]
    return "/reset/key/" in outbox[-1].body


def test_only_a_confirmed_address_gets_reset_links(client, outbox):
    client.post("/accounts/signup/", SIGN_UP)
    assert "is not confirmed" in client.get("/accounts/").text
    assert "on its way to second@example.org" in add_address(client, "second@example.org")
    work_off()
    confirmation = re.search(r"/accounts/confirm-email/\S+", outbox[-1].body)[0]
    assert not gets_a_reset_link("second@example.org", outbox)
    client.post(confirmation)
    assert gets_a_reset_link("second@example.org", outbox)
    assert not gets_a_reset_link(SIGN_UP["email"], outbox)


def test_another_accounts_address_cannot_be_added(outbox):
    user, other = new_user("user"), new_user("other")
    assert "Another account has this address" in add_address(client_of(user), other.email.upper())
    assert not user.emailaddress_set.filter(email=other.email).exists()


def test_an_account_mail_outlasts_a_mail_server_that_is_down_and_waits_between_attempts(
    client, outbox, monkeypatch
):
    def refuse(*arguments):
        raise smtplib.SMTPServerDisconnected

    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse)
        client.post("/accounts/password/reset/", {"email": "someone@example.org"})
        for _ in range(4):  # as many messages as it has attempts
            run_next("bulk")
    assert (Job.objects.get().failures, outbox) == (1, [])
    work_off()
    assert [mail.to for mail in outbox] == [["someone@example.org"]]


def test_a_mail_goes_once_though_its_worker_is_told_to_stop_while_sending(outbox, monkeypatch):
    send = EmailBackend.send_messages

    def hand_back_and_send(*arguments):
        monkeypatch.setattr(EmailBackend, "send_messages", send)
        Job.objects.update(state="waiting")
        return send(*arguments)

    monkeypatch.setattr(EmailBackend, "send_messages", hand_back_and_send)
    queue_mail(["someone@example.org"], "News", "Hello")
    work_off()
    assert (len(outbox), Job.objects.count()) == (1, 0)


def test_a_mail_that_is_repeated_after_a_crash_keeps_its_message_id(outbox, monkeypatch):
    send = EmailBackend.send_messages

    def send_and_crash(*arguments):
        monkeypatch.setattr(EmailBackend, "send_messages", send)
        send(*arguments)
        raise smtplib.SMTPServerDisconnected

    monkeypatch.setattr(EmailBackend, "send_messages", send_and_crash)
    queue_mail(["a@example.org", "b@example.org"], "News", "Hello")
    work_off()
    first, other, again = (mail.message()["Message-ID"] for mail in outbox)
    assert first == again != other


@pytest.mark.parametrize("path", ["/accounts/email/", "/accounts/password/reset/done/"])
def test_without_a_mail_server_no_page_says_that_mail_was_sent(client, path):
    client.post("/accounts/signup/", SIGN_UP)
    pages = add_address(client, "second@example.org") + client.get(path).text
    assert not re.search(r"\bsent\b|on its way|action_send", pages)
    assert "sends no mail" in client.get(path).text
    client.post("/accounts/email/", {"action_primary": "", "email": "second@example.org"})
    assert User.objects.get().email == "second@example.org"


def test_a_link_in_a_mail_never_takes_its_host_from_the_request(outbox, settings):
    settings.ALLOWED_HOSTS = ["*"]
    client = Client(headers={"Host": "forged.example.org"})
    client.post("/accounts/signup/", SIGN_UP)
    add_address(client, "second@example.org")
    User.objects.get().emailaddress_set.update(verified=True)
    client.post("/accounts/password/reset/", {"email": "second@example.org"})
    work_off()
    assert [f"{settings.SITE_URL}/accounts/" in mail.body for mail in outbox] == [True, True]
    assert "forged" not in "".join(mail.body for mail in outbox)


def test_account_mails_name_the_site_and_have_its_host_only_in_links(client, outbox, settings):
    settings.SITE_NAME, settings.ACCOUNT_EMAIL_VERIFICATION = "Names & Places", "optional"
    client.post("/accounts/signup/", SIGN_UP)
    assert not gets_a_reset_link(SIGN_UP["email"], outbox)
    User.objects.get().emailaddress_set.update(verified=True)
    assert gets_a_reset_link(SIGN_UP["email"], outbox)
    assert len(outbox) == 3
    for mail in outbox:
        assert mail.body.startswith("Hello from Names & Places!")
        assert not re.search(r"127\.0|testserver|&amp;", re.sub(r"http://\S+/\S+/", "", mail.body))
