from typing import Any

from django.conf import settings

from analysis.errors import Refusal
from cases.accounts import first_manager_token
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Print the one-time link that creates the first manager."
    needs_database = True

    def run(self, **options: Any) -> dict[str, Any]:
        if not (token := first_manager_token()):
            raise Refusal("The lab has a manager. If they are locked out, use reset_login.")
        return {"link": f"{settings.SITE_URL}/setup/{token}/"}
