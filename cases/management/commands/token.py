from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from analysis.errors import Refusal
from cases import accounts, tokens
from cases.management.base import LabCommand
from cases.models.token import ApiToken
from cases.models.user import User


class Command(LabCommand):
    help = "Print a new API token for an upload client, making the account if needed."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account's username")
        parser.add_argument("--days", type=int, default=tokens.DEFAULT_DAYS, help="its lifetime")
        parser.add_argument(
            "--scope",
            choices=ApiToken.Scope.values,
            default=ApiToken.Scope.UPLOAD.value,
            help="read and full are for an existing staff account",
        )
        parser.add_argument("--revoke", action="store_true", help="end all the account's tokens")

    @transaction.atomic
    def run(self, **options: Any) -> dict[str, Any]:
        if options["revoke"]:
            user = User.objects.filter(username__iexact=options["name"]).first()
            if user is None:
                raise Refusal(f"There is no account {options['name']}. Check the name.")
            return {"revoked": tokens.revoke_all(None, user)}
        user = accounts.account_for_token(None, options["name"])
        terms = {name: options[name] for name in ("scope", "days")}
        return {"token": tokens.issue(None, user, label="Made by command", **terms)}

    def describe(self, result: dict[str, Any]) -> str:
        return result.get("token") or f"Tokens revoked: {result['revoked']}."
