"""The one shape of every error: {"error": {"code", "message", "fields"}}."""

import json
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, views
from rest_framework.response import Response

from analysis.errors import Refusal
from cases.blinding import Blinded
from cases.storage import DiskFull, is_disk_full

NOT_FOUND = "There is no such thing, or it belongs to a case that you are not on."
MEANINGS = {
    400: "The request is malformed, or was refused for the reason given.",
    401: "The token is missing, wrong, expired or revoked.",
    403: "The token's scope, your role or the case's blind order does not allow it.",
    404: NOT_FOUND,
    415: "The body's content type is not one that this endpoint takes.",
    507: "The server's disk is full. Nothing was stored.",
}
SCHEMA = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "fields"],
            "properties": {
                "code": {"type": "string"},
                "message": {"type": "string"},
                "fields": {"type": "object", "description": "Messages by field name."},
            },
        }
    },
}


def body(code: str, message: object, fields: object = None) -> dict[str, Any]:
    error = {"code": code, "message": str(message), "fields": fields or {}}
    # It may quote a key of the request, and JSON can spell halves of characters that UTF-8 cannot.
    return {"error": json.loads(json.dumps(error, ensure_ascii=False).encode(errors="replace"))}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if is_disk_full(error):
        error = DiskFull()
    for kind, status, code in (
        (DiskFull, 507, "disk_full"),
        (Refusal, 400, "refused"),
        (SuspiciousOperation, 400, "malformed"),
        (RecursionError, 400, "malformed"),
        (Blinded, 403, "blinded"),
        (PermissionDenied, 403, "permission_denied"),
    ):
        if isinstance(error, kind):
            return Response(body(code, error), status)
    if isinstance(error, Http404):
        return Response(body("not_found", NOT_FOUND), 404)
    response = views.exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.ValidationError):
        fields = error.detail if isinstance(error.detail, dict) else {"request": error.detail}
        message = " ".join(f"{name}: {_first(found)}" for name, found in fields.items())
        response.data = body("invalid", message, fields)
    elif response is not None and isinstance(error, exceptions.APIException):
        response.data = body(error.default_code, error.detail)
    return response


def _first(messages: Any) -> str:
    if isinstance(messages, str):
        return messages
    parts = messages.values() if isinstance(messages, dict) else messages
    return _first(next(filter(None, parts)))


@csrf_exempt
@login_not_required
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    message = "There is no such endpoint. Paths end in a slash, and /api/v1/docs/ lists them."
    return JsonResponse(body("not_found", message), status=404)


def add_to_schema(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = SCHEMA
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in MEANINGS.items():
                if status < 415 or "requestBody" in operation:
                    operation["responses"][str(status)] = {
                        "description": meaning,
                        "content": content,
                    }
    return result
