"""Background work. The database holds every job; the broker only wakes the workers.

1. `kinds.JobKind.enqueue` adds a row in the transaction that needs the work, and gives it a turn.
2. After the commit, `broker.send` tells the queue's workers that there is a job.
3. A worker claims the ready job with the lowest turn (`attempts.run_next`), and keeps renewing its lease.
4. It stores the result and deletes the row in one transaction, if it still holds the lease. After a crash the
   job waits for its back-off; after an outage or a clean stop it waits too, but no failure is counted.
5. The scheduler (`sweep`) ends the leases of dead workers, and replaces lost messages.
"""
