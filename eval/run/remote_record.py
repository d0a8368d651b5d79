"""Keep the record of a task that runs on a Dask worker in the driver's run folder.

The worker sends each entry as it is made, and asks before each request to a model. So a pause or a
dead worker loses no step, budgets apply within a task, and no worker pays once the driver is gone.
"""

import json
import uuid
from contextlib import closing, suppress
from typing import Any

from agent.core.errors import AccountError, CancelledError
from agent.core.usage import Usage, usage_of_reply
from tools.base.record import Call, Entry, Kind, Record

ANSWER_SECONDS = 60
_POLL_SECONDS = 5


def _queue(name: str, client: Any) -> Any:
    from distributed import Queue

    return Queue(name, client)  # type: ignore[no-untyped-call]


class RecordKeeper:
    """The driver's end."""

    def __init__(self, client: Any, record: Record) -> None:
        self.name = uuid.uuid4().hex
        self._client, self._record, self._entries = client, record, record.remaining()
        self._inbox = _queue(self.name, client)

    def serve_until(self, remote: Any) -> None:
        remote.add_done_callback(self._wake)
        with closing(self._inbox):
            while not remote.done() or self._inbox.qsize():
                with suppress(TimeoutError):
                    self._handle(*json.loads(self._inbox.get(_POLL_SECONDS)))

    def _wake(self, remote: Any) -> None:
        with suppress(Exception):  # The queue is closed, or the scheduler is lost.
            self._inbox.put(json.dumps(["done", None]))

    def _handle(self, kind: str, value: Any) -> None:
        match kind:
            case "entry":
                self._entries.append(value)  # For the next worker, if this one dies.
                self._record.save(value)
            case "call":
                self._record.add_call(value)
            case "entries":
                self._answer(value, self._entries)
            case "may_pay":
                try:
                    self._record.check_budget()
                    self._answer(value, None)
                except AccountError as error:
                    self._answer(value, str(error))

    def _answer(self, name: str, value: Any) -> None:
        with closing(_queue(name, self._client)) as outbox:
            outbox.put(json.dumps(value))


class RemoteRecord(Record):
    """The worker's end. `usage` is that of the replies that it has given or kept."""

    is_kept = keeps_calls = True

    def __init__(self, keeper: str) -> None:
        from distributed import get_client

        self.usage = Usage()
        self._client = get_client()
        self._keeper = _queue(keeper, self._client)
        super().__init__(self._ask("entries"))

    def take(self, kind: Kind, name: str) -> Any:
        with self._lock:
            if (value := super().take(kind, name)) and kind == "reply":
                self.usage += usage_of_reply(value)
            return value

    def save(self, entry: Entry) -> None:
        if entry["kind"] == "reply":
            self.usage += usage_of_reply(entry["value"])
        self._keeper.put(json.dumps(["entry", entry]))

    def add_call(self, call: Call) -> None:
        self._keeper.put(json.dumps(["call", call]))

    def check_budget(self) -> None:
        if reason := self._ask("may_pay"):
            raise AccountError(reason)

    def close(self) -> None:
        self._keeper.close()

    def _ask(self, kind: str) -> Any:
        with closing(_queue(uuid.uuid4().hex, self._client)) as inbox:
            self._keeper.put(json.dumps([kind, inbox.name]))
            try:
                return json.loads(inbox.get(ANSWER_SECONDS))
            except TimeoutError:
                raise CancelledError("The driver no longer answers.") from None
