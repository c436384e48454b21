"""What the jobs of this app have in common."""

from collections.abc import Callable

from nerboard.analysis.models import Analysis, Kit, MeanIntervals
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Job, Queue


def declare_job(
    name: str, work: Callable[[Attempt], None], model: type[Analysis | Kit | MeanIntervals]
) -> JobKind:
    """A kind of job that fills one row of this model. The row is `failed` while its job is."""

    def give_up(job: Job) -> None:
        model.objects.filter(pk=job.subject).update(failed=True)

    def revive(job: Job) -> None:
        model.objects.filter(pk=job.subject).update(failed=False)

    return JobKind(name, Queue.BULK, work, give_up, revive)
