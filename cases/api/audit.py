"""The audit trail, for managers."""

from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import serializers

from cases import trail
from cases.api.base import Listing, NumberFilter
from cases.api.paging import NewestFirst
from cases.models.audit import AuditEvent


class EventSerializer(serializers.ModelSerializer):
    changes = serializers.SerializerMethodField(help_text="By name: [before, after].")

    class Meta:
        model = AuditEvent
        fields = trail.COLUMNS

    def get_changes(self, event: AuditEvent) -> dict[str, Any]:
        if "reader" not in self.context:
            self.context["reader"] = trail.Reader(self.context["request"].user)
        return self.context["reader"].changes(event)


class EventFilter(filters.FilterSet):
    case = NumberFilter("case_id")
    actor = NumberFilter("actor_id")
    action = filters.CharFilter()
    since = filters.IsoDateTimeFilter("at", "gte")
    until = filters.IsoDateTimeFilter("at", "lte")


class EventList(Listing):
    """Newest first."""

    serializer_class = EventSerializer
    queryset = AuditEvent.objects.none()
    pagination_class = NewestFirst
    filterset_class = EventFilter

    def get_queryset(self) -> QuerySet[AuditEvent]:
        return trail.events(self.user).select_related("detail")
