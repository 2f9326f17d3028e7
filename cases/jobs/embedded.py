"""The embedded broker: kombu's SQLAlchemy transport on a disposable SQLite file."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu only hides delivered messages, and each poll would read past them all.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        super()._put(queue, message, **kwargs)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # As a transport option this would be passed on to SQLAlchemy, which refuses it.
    polling_interval = 0.15
