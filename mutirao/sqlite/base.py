"""Django's SQLite backend, with transactions that queue for the write lock.

SQLite itself makes a waiting writer sleep and try again, for up to 100 ms at a time, so under load
some votes lose the race for seconds. A file lock wakes a waiter as soon as its turn comes.
"""

import fcntl
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        self._queue = Path(f"{self.settings_dict['NAME']}-queue").open("a")  # noqa: SIM115
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        fcntl.flock(self._queue, fcntl.LOCK_EX)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            fcntl.flock(self._queue, fcntl.LOCK_UN)
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """`atomic` switches it back on after a commit or rollback, before any on_commit hook."""
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if autocommit:
            fcntl.flock(self._queue, fcntl.LOCK_UN)

    def _close(self) -> None:
        super()._close()  # type: ignore[misc]
        self._queue.close()
