"""Who a request is from, and whether its token's scope covers it."""

from typing import Any

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from cases import tokens
from cases.models.token import ApiToken
from cases.models.user import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if token := tokens.find(key):
            return token.user, token
        raise AuthenticationFailed("The token is wrong, expired or revoked. Ask for a new one.")


class WithinScope(BasePermission):
    """A view lists in `upload_methods` what the upload scope may call."""

    message = "This token's scope does not cover that. Use a token with a wider scope."

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.auth is None:
            return False
        scope = request.auth.scope
        if scope == ApiToken.Scope.UPLOAD:
            return request.method in getattr(view, "upload_methods", ())
        return scope == ApiToken.Scope.FULL or request.method in SAFE_METHODS
