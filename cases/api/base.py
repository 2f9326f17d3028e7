"""What the endpoints share."""

from io import BytesIO
from pathlib import Path
from typing import Any

from django import forms
from django.http import FileResponse
from django_filters import Filter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.response import Response

from cases import access
from cases.models.case import Case
from cases.models.user import User

returns_file = extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})


@extend_schema_field(OpenApiTypes.INT)
class NumberFilter(Filter):
    """A row's number. It is not looked up, which would tell whether that row exists."""

    field_class = forms.IntegerField


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=2000)


class Endpoint(generics.GenericAPIView):
    """Access is checked before the body is read, and no serializer ever saves a model."""

    upload_methods: tuple[str, ...] = ()

    @property
    def user(self) -> User:
        return self.request.user

    def case(self, right: access.Right = "read") -> Case:
        return access.get_case(self.user, self.kwargs["case_id"], right)

    def valid(self, form: type[serializers.Serializer] | None = None, **options: Any) -> Any:
        serializer = (form or self.get_serializer_class())(data=self.request.data, **options)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def reply(self, thing: object, status: int = 200) -> Response:
        return Response(self.get_serializer(thing).data, status)


class Listing(Endpoint, generics.ListAPIView):
    pass


class Detail(Endpoint, generics.RetrieveAPIView):
    pass


def attachment(content: Path | bytes, filename: str, content_type: str) -> FileResponse:
    file = content.open("rb") if isinstance(content, Path) else BytesIO(content)
    return FileResponse(file, as_attachment=True, filename=filename, content_type=content_type)
