from typing import Any

from cases import selftest
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Run known-answer checks and write a dated installation validation record."
    needs_database = True

    def run(self, **options: Any) -> dict[str, Any]:
        record = selftest.run(self.progress)
        return record | {"ok": record["passed"], "record": str(selftest.keep(record))}

    def describe(self, result: dict[str, Any]) -> str:
        return f"{selftest.as_text(result)}\nThe record is in {result['record']}"
