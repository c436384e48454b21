"""The queues and the disk in Prometheus's format, for administrators."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.registry import Collector

from nerboard.accounts.tokens import owner_of
from nerboard.jobs.kinds import KINDS
from nerboard.jobs.models import Job, Queue, Timing
from nerboard.jobs.worker import served_queues
from nerboard.serving.health import free_space


def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    user = owner_of(token) if scheme.lower() == "bearer" else request.user
    if user and user.is_superuser:
        return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
    return HttpResponse(
        "This needs an administrator's token, sent as 'Authorization: Bearer TOKEN'.\n",
        status=403 if user and user.is_authenticated else 401,
        content_type="text/plain",
        headers={"WWW-Authenticate": "Bearer"},
    )


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        yield _durations()
        free = GaugeMetricFamily("nerboard_free_bytes", "Free space on this machine.", labels=["folder"])
        for folder, count in free_space().items():
            free.add_metric([folder], count)
        yield free


def _queues() -> list[Metric]:
    jobs = GaugeMetricFamily("nerboard_jobs", "Jobs that are not done.", labels=["queue", "state"])
    oldest = GaugeMetricFamily(
        "nerboard_oldest_job_seconds", "Age of the oldest job that waits or runs, or 0.", labels=["queue"]
    )
    up = GaugeMetricFamily("nerboard_workers_up", "1 if the queue has a live worker.", labels=["queue"])
    groups = Job.objects.values("queue", "state").annotate(count=Count("pk"), first=Min("created_at"))
    served, now = served_queues(), timezone.now()
    for queue in Queue.values:
        by_state = {group["state"]: group for group in groups if group["queue"] == queue}
        for state in Job.State.values:
            jobs.add_metric([queue, state], by_state[state]["count"] if state in by_state else 0)
        starts = [group["first"] for state, group in by_state.items() if state != Job.State.FAILED]
        oldest.add_metric([queue], (now - min([now, *starts])).total_seconds())
        up.add_metric([queue], queue in served)
    return [jobs, oldest, up]


def _durations() -> Metric:
    histogram = HistogramMetricFamily(
        "nerboard_job_duration_seconds", "A worker's time for a job that it finished.", labels=["kind"]
    )
    timings = list(Timing.objects.all())
    for kind in sorted(KINDS):
        own = [timing for timing in timings if timing.kind == kind]
        counts = Counter({timing.bucket: timing.count for timing in own})
        so_far = accumulate(counts[bucket] for bucket in Timing.BUCKETS)
        buckets = list(zip(Timing.BUCKETS, so_far, strict=True))
        histogram.add_metric([kind], buckets, sum(timing.seconds for timing in own))
    return histogram
