"""The service's workers, on a cluster: each is a place for one job in a pool that they share."""

from collections import Counter
from concurrent.futures import Future

from autograder.cluster.pool import ClusterPool
from autograder.judge.pool import Workers
from autograder.judge.standby import Edition


class SharedPools:
    """One for each edition. It is closed when its last user gives it back."""

    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        self._newest: dict[Edition, tuple[ClusterPool, Future[str]]] = {}
        self._users: Counter[Workers] = Counter()

    def take(self, edition: Edition) -> tuple[Workers, Future[str]]:
        if edition not in self._newest or self._newest[edition][0].fault:
            assignment = edition.load()
            ready: Future[str] = Future()
            ready.set_result(assignment.version)
            pool = ClusterPool(self._scheduler, assignment, trusted=edition.staffing.trusted)
            self._newest[edition] = pool, ready
        self._users[self._newest[edition][0]] += 1
        return self._newest[edition]

    def give_back(self, pool: Workers) -> None:
        self._users[pool] -= 1
        if not self._users[pool]:
            del self._users[pool]
            self._newest = {key: it for key, it in self._newest.items() if it[0] is not pool}
            pool.close(at_once=True)
