"""The service's workers, on a cluster: each is a place for one job in a pool that they share."""

from collections import Counter
from concurrent.futures import Future

from autograder.cluster.pool import ClusterPool
from autograder.course.assignment import load_assignment
from autograder.judge.pool import Workers
from autograder.judge.standby import Edition, Standby

_pools: dict[Edition, tuple[ClusterPool, str]] = {}
_users: Counter[Edition] = Counter()


class ClusterStandby(Standby):
    def start(self) -> tuple[Workers | None, Future[str]]:
        edition, staffing = self.edition, self.edition.staffing
        ready: Future[str] = Future()
        _users[edition] += 1
        try:
            if edition not in _pools or _pools[edition][0].fault:
                assignment = load_assignment(edition.course, edition.folder, staffing.python)
                pool = ClusterPool(str(staffing.scheduler), assignment, trusted=staffing.trusted)
                self._forget_pool()
                _pools[edition] = pool, assignment.version
        except Exception as error:
            ready.set_exception(error)
            return None, ready
        ready.set_result(_pools[edition][1])
        return _pools[edition][0], ready

    def close(self) -> None:
        _users[self.edition] -= 1
        if not _users[self.edition]:
            self._forget_pool()

    def _forget_pool(self) -> None:
        if self.edition in _pools:
            _pools.pop(self.edition)[0].close(at_once=True)
