"""Django's database sessions and its accounts, with the look-ups of every request compiled."""

from datetime import datetime

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from cases.compiled import compiled, first
from cases.models.user import User


@compiled
def _live_session(key: str | None, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@compiled
def _active_user(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = first(_live_session(self.session_key, timezone.now()))
        if session is None:
            self._session_key = None
        return session


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return first(_active_user(user_id))
