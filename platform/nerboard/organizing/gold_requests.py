"""Reading, applying and copying golds, and changing a scheme, as jobs: a large gold takes long.

A page stores a `GoldRequest` and leads to its state. The job reads and compares the files, and then stores
all new versions in the transaction that ends it. So a crash leaves nothing half done.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import F
from django.utils import timezone

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import golds
from nerboard.competitions.leaks import Atomic
from nerboard.competitions.models import Evaluation, Gold, GoldRequest, Phase, Subtask, Task
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import JobKind, chore
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.work import mail
from nerboard.organizing.gold_changes import describe_difference
from nerboard.organizing.scheme_changes import change_scheme
from nerboard.runs.rescoring import apply_gold, move_to
from nerboard.training.baselines import tag_again

Kind, State = GoldRequest.Kind, GoldRequest.State

GOLD_CHANGED = "A gold changed after you opened the page, so nothing was applied. Look at it again."
DELETED = "A phase, subtask or gold that this needs has been deleted."
SITE_FAILED = "The site failed to do this. Nothing is lost: you can try the job again from the dashboard."


def golds_in(evaluations: Sequence[Evaluation]) -> str:
    """A digest of the newest golds that these have now, to tell later whether they still do."""
    rows = Evaluation.objects.filter(pk__in=[each.pk for each in evaluations]).order_by("pk")
    newest = [(each.pk, each.next_gold_id or each.gold_id) for each in rows]
    return hashlib.sha256(repr(newest).encode()).hexdigest()[:16]


def request_upload(evaluation: Evaluation, incoming: Incoming, note: str, organizer: User) -> GoldRequest:
    """Read this file into a preview."""
    task, sha256 = evaluation.phase.task, hashlib.sha256(incoming.content).hexdigest()
    arguments = {"name": incoming.name, "encoding": incoming.encoding, "sha256": sha256, "note": note}
    title, file = f"Reading {incoming.name} for {evaluation}", storage.store(task.pk, incoming.content)
    with storage.discarding_on(ObjectDoesNotExist, file):
        request = _queue(task, organizer, Kind.UPLOAD, title, [evaluation], arguments, file)
    if request.file != file:
        storage.discard(file)
    return request


def request_apply(preview: Gold, also: Sequence[Evaluation], organizer: User) -> GoldRequest:
    """Put a preview to use, in its own phase and in these."""
    evaluations = [preview.evaluation, *also]
    title = f"Applying {preview.title}" + "".join(f", also in {each.phase}" for each in also)
    arguments = {"gold": preview.pk, "golds_in_use": golds_in(evaluations)}
    return _queue(preview.task, organizer, Kind.APPLY, title, evaluations, arguments)


def request_copies(sources: Sequence[Gold], target: Phase, organizer: User) -> GoldRequest:
    """Give a phase these golds of another. They are in use already, so they need no preview."""
    evaluations = [target.evaluation_of(gold.subtask_id) for gold in sources]
    title = f"Copying gold from {sources[0].phase} to {target}"
    arguments = {"sources": [gold.pk for gold in sources], "golds_in_use": golds_in(evaluations)}
    return _queue(target.task, organizer, Kind.COPY, title, evaluations, arguments)


def request_scheme(
    subtask: Subtask, scheme: nerscore.Scheme, ranking_metric: str, seen: str, organizer: User
) -> GoldRequest:
    """Score a subtask under another scheme. `seen` is as for `change_scheme`."""
    definition = nerscore.write_scheme(scheme).decode()
    arguments = {"subtask": subtask.pk, "scheme": definition, "ranking_metric": ranking_metric, "seen": seen}
    title = subtask.qualify("Changing the scoring")
    return _queue(subtask.task, organizer, Kind.SCHEME, title, list(subtask.evaluations.all()), arguments)


@transaction.atomic
def _queue(
    task: Task,
    organizer: User,
    kind: str,
    title: str,
    evaluations: Sequence[Evaluation],
    arguments: dict[str, Any],
    file: str = "",
) -> GoldRequest:
    """The new request or, after a second click, the one that waits already."""
    task.lock()
    for each in task.gold_requests.waiting().filter(kind=kind):
        if each.arguments == arguments and set(each.evaluations.all()) == set(evaluations):
            return each
    for evaluation in evaluations:
        evaluation.locked()  # so a publication either comes first, or waits for the request
    request = task.gold_requests.create(
        organizer=organizer, kind=kind, title=title, arguments=arguments, file=file
    )
    request.evaluations.set(evaluations)
    # In a line of their own, organizers do not wait for their task's rescoring.
    GOLD_REQUEST.enqueue([request.pk], task.pk, owner=f"organizers {task.pk}")
    return request


def _upload(request: GoldRequest, finishing: Atomic) -> None:
    arguments, asked = request.arguments, request.evaluations.get()
    content = storage.load(request.file, arguments["sha256"])
    incoming = Incoming(arguments["name"], content, arguments["encoding"])
    new = golds.read_upload(asked.phase.fetch_evaluation(asked.subtask_id), incoming, arguments["note"])
    if earlier := new.evaluation.newest_gold:
        request.difference = {"from": earlier.pk, **describe_difference(earlier.corpus(), new.corpus)}
    with golds.adding_previews(request.task, [new], request.organizer, finishing) as (preview,):
        request.preview = preview


def _apply(request: GoldRequest, finishing: Atomic) -> None:
    preview = Gold.objects.get(pk=request.arguments["gold"])
    apply_gold(preview, request.organizer, request.evaluations.exclude(phase=preview.phase), finishing)


def _copy(request: GoldRequest, finishing: Atomic) -> None:
    sources = [Gold.objects.get(pk=pk) for pk in request.arguments["sources"]]
    copies = [
        copy
        for source in sources
        for copy in golds.read_copies(source, request.evaluations.filter(subtask=source.subtask))
    ]
    with golds.adding_previews(request.task, copies, request.organizer, finishing) as previews:
        for preview in previews:
            move_to(preview, request.organizer)


def _change_scheme(request: GoldRequest, finishing: Atomic) -> None:
    arguments = request.arguments
    subtask, scheme = Subtask.objects.get(pk=arguments["subtask"]), arguments["scheme"].encode()
    metric, seen = arguments["ranking_metric"], arguments["seen"]
    change_scheme(subtask, nerscore.read_scheme(scheme), metric, request.organizer, seen, finishing)


ACTIONS = {Kind.UPLOAD: _upload, Kind.APPLY: _apply, Kind.COPY: _copy, Kind.SCHEME: _change_scheme}


def _work(attempt: Attempt) -> None:
    request = GoldRequest.objects.get(pk=attempt.subject)
    try:
        ACTIONS[Kind(request.kind)](request, partial(_finishing, attempt, request))
    except (nerscore.Refusal, NotAllowed, ObjectDoesNotExist) as refusal:
        with attempt.finishing():
            _stop(request, DELETED if isinstance(refusal, ObjectDoesNotExist) else str(refusal))
            _drop_file(request)


@contextmanager
def _finishing(attempt: Attempt, request: GoldRequest) -> Iterator[None]:
    """The transaction in which an action stores all of its work."""
    with attempt.finishing():
        request.task.lock()
        evaluations = list(request.evaluations.all())
        expected = request.arguments.get("golds_in_use")
        if expected and expected != golds_in(evaluations):
            raise NotAllowed(GOLD_CHANGED)
        yield
        if request.kind in (Kind.APPLY, Kind.COPY):
            for subtask in {each.subtask for each in evaluations}:
                tag_again(request.task, subtask)
        request.state = State.DONE
        request.save(update_fields=["state", "preview", "difference"])
        _drop_file(request)


def _drop_file(request: GoldRequest) -> None:
    GoldRequest.objects.filter(pk=request.pk).update(file="")
    transaction.on_commit(partial(storage.discard, request.file))


def _stop(request: GoldRequest, reason: str) -> None:
    """Tell the organizers. The problems may quote labels, so only the request's page has them."""
    request.task.lock()
    problems = reason.splitlines()
    if request.kind != Kind.UPLOAD:  # results must not be published on a gold that was meant to be replaced
        due = request.task.phases.filter(evaluations__gold_requests=request, published_at=None)
        for phase in due.exclude(publish_at=None).distinct():
            Phase.objects.filter(pk=phase.pk).update(publish_at=None)
            problems.append(f"The publication of {phase} is called off. You can schedule it again.")
            request.task.log(None, f"Called off the publication of {phase}")
    request.state, request.problems, request.needs_attention = State.STOPPED, problems, True
    request.save(update_fields=["state", "problems", "needs_attention"])
    request.task.log(None, f"Stopped: {request}")
    mail(request.task.addresses(), "gold_request_stopped", gold_request=request)


def _give_up(job: Job) -> None:
    _stop(GoldRequest.objects.get(pk=job.subject), SITE_FAILED)


def _revive(job: Job) -> None:
    GoldRequest.objects.filter(pk=job.subject).update(state=State.WAITING, problems=[], needs_attention=False)


GOLD_REQUEST = JobKind("gold", Queue.BULK, _work, _give_up, _revive)


@chore
def remind_of_waiting_golds() -> None:
    """A preview never takes effect by itself. So tell the organizers if its phase opens without a gold."""
    overtaken = Gold.objects.first_previews().filter(
        is_reminded=False,
        phase__task__published=True,
        phase__opens_at__lte=timezone.now(),
        phase__opens_at__gt=F("received_at"),
    )
    for gold in overtaken:
        with transaction.atomic():
            if Gold.objects.filter(pk=gold.pk, is_reminded=False).update(is_reminded=True):
                mail(gold.task.addresses(), "gold_waiting", gold=gold)
