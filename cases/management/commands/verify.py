from typing import Any

from django.forms.models import model_to_dict

from cases import integrity
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Hash every stored file again and check the audit chain. Exits with 1 on any damage."
    needs_database = True

    def run(self, **options: Any) -> dict[str, Any]:
        verification = integrity.check(self.progress)
        integrity.keep(None, verification)
        return {"ok": not verification.problems, **model_to_dict(verification, exclude=["id"])}

    def describe(self, result: dict[str, Any]) -> str:
        checked = f"Checked {result['files']} files and {result['events']} audit events."
        return "\n".join([checked, *(result["problems"] or ["No damage found."])])
