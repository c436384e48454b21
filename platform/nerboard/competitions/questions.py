"""Asking a task's organizers, and their answers.

A mail only says that there is something to read: a question or a private answer may quote a hidden score.
"""

import re

from django.db import transaction
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.competitions.models import Question, Task, Team
from nerboard.errors import OverLimit
from nerboard.jobs.work import mail
from nerboard.pages.limits import claim_use

QUESTIONS_PER_DAY = 10
# Accounts are free, so the limit for each asker alone would not keep organizers' mailboxes usable.
MAILS_PER_DAY = 50
DAY = 86_400  # seconds


@transaction.atomic
def ask(task: Task, asker: User, team: Team | None, text: str) -> None:
    """Store the question and tell the organizers, unless the same one already waits."""
    task.lock()
    waiting = task.questions.filter(answered_at=None)
    if waiting.filter(asker=asker, text=text).exists():
        return
    if not claim_use(f"questions/{task.pk}/{asker.pk}", QUESTIONS_PER_DAY, DAY):
        raise OverLimit(
            f"You have asked {QUESTIONS_PER_DAY} questions in 24 hours. Please ask this one later."
        )
    question = task.questions.create(asker=asker, team=team, text=text)
    if claim_use(f"question-mails/{task.pk}", MAILS_PER_DAY, DAY):
        mail(task.addresses(), "question_asked", question=question, waiting=waiting.count())


@transaction.atomic
def save_answer(question: Question, organizer: User) -> None:
    """Store what the organizer has changed in the question, and tell the asker of a new answer."""
    stored = Question.objects.get(pk=question.pk)
    is_new_answer = question.answer != stored.answer
    is_newly_public = question.is_public and not stored.is_public
    if is_new_answer:
        question.answered_at = timezone.now()
        question.task.log(organizer, f"{'Changed the answer to' if stored.answer else 'Answered'} {question}")
    if question.is_public != stored.is_public:
        question.task.log(organizer, f"{'Published' if question.is_public else 'Unpublished'} {question}")
    elif question.is_public and question.public_text != stored.public_text:
        question.task.log(organizer, f"Reworded {question}")
    question.is_answer_unread = stored.is_answer_unread or is_new_answer or is_newly_public
    question.save(update_fields=["answer", "answered_at", "is_answer_unread", "is_public", "public_text"])
    if (is_new_answer or is_newly_public) and question.task.published:
        mail(question.addresses(), "question_answered", question=question)


def asker_names_in(text: str, question: Question) -> list[str]:
    """The names in the text that would tell its readers who asked."""
    asker, team = question.asker, question.team
    names = [asker.username, asker.email] if asker else []
    names += [team.name, team.system_name, team.institution] if team else []
    words = " ".join(text.split())
    return [name for name in names if name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words, re.I)]
