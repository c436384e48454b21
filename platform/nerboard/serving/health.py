from django.db import Error as DatabaseFailure
from django.http import HttpRequest, JsonResponse

from nerboard.jobs import broker
from nerboard.jobs.models import Queue
from nerboard.jobs.worker import served_queues


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        served, database = served_queues(), True
    except DatabaseFailure:
        served, database = set(), False
    workers = {queue.value: queue in served for queue in Queue}
    reachable = broker.answers()
    ok = database and reachable and all(workers.values())
    report = {"ok": ok, "database": database, "broker": reachable, "workers": workers}
    return JsonResponse(report, status=200 if ok else 503)
