from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CasesConfig(AppConfig):
    name = "cases"

    def ready(self) -> None:
        from cases import audit_guard, logins  # noqa: F401 - importing logins connects its signals

        post_migrate.connect(audit_guard.install, sender=self)
