"""Cases, their propositions and their teams."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import Refusal
from cases import access, casework
from cases.api.base import Detail, Listing
from cases.models.case import Assignment, Case, Propositions
from cases.models.user import User


class CaseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Case
        read_only_fields = ["id", "state", "legal_hold", "synthetic", "created_at"]
        fields = [*read_only_fields, "reference", "title", "kind", "due_on", "blind_order"]
        fields += ["instructions"]

    def to_representation(self, case: Case) -> dict[str, Any]:
        shown, user = super().to_representation(case), self.context["request"].user
        if user.role == User.Role.CLIENT and case.created_by_id != user.pk:
            shown["instructions"] = ""
        return shown


class CaseList(Listing):
    """The cases that you are on, newest first. An upload client is on those that it opened."""

    serializer_class = CaseSerializer
    queryset = Case.objects.none()
    filterset_fields = {"reference": ["exact"], "state": ["exact"], "due_on": ["lte"]}
    upload_methods = ("GET", "POST")

    def get_queryset(self) -> QuerySet[Case]:
        return access.visible_cases(self.user)

    @extend_schema(responses={201: CaseSerializer})
    def post(self, request: Request) -> Response:
        return self.reply(casework.open_case(self.user, **self.valid()), 201)


class CaseDetail(Detail):
    serializer_class = CaseSerializer
    upload_methods = ("GET",)

    def get_object(self) -> Case:
        return self.case("see")

    def patch(self, request: Request, case_id: int) -> Response:
        case = self.case("work")
        details = self.valid(partial=True)
        if details.get("kind", case.kind) != case.kind:
            raise Refusal("A case's kind is fixed when it is opened. Open another case.")
        casework.change_details(self.user, case, **details)
        return self.reply(case)


class PropositionsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Propositions
        read_only_fields = ["version", "created_at"]
        fields = [*read_only_fields, "same_speaker", "different_speaker"]


class PropositionsList(Listing):
    """Every version of the propositions; the last is in force."""

    serializer_class = PropositionsSerializer
    queryset = Propositions.objects.none()

    def get_queryset(self) -> QuerySet[Propositions]:
        return self.case().propositions.all()

    @extend_schema(responses={201: PropositionsSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        case = self.case("work")
        return self.reply(casework.state_propositions(self.user, case, **self.valid()), 201)


class AssignmentSerializer(serializers.Serializer):
    user = serializers.SlugRelatedField("username", queryset=User.objects.all())
    role = serializers.ChoiceField(
        Assignment.Role.choices, allow_null=True, help_text="null takes the user off the case"
    )


class Team(Listing):
    """Who is on the case. Only a manager changes this."""

    serializer_class = AssignmentSerializer
    queryset = Assignment.objects.none()

    def get_queryset(self) -> QuerySet[Assignment]:
        return self.case().assignments.select_related("user")

    def post(self, request: Request, case_id: int) -> Response:
        case = self.case()
        access.require_manager(self.user)
        assignment = self.valid()
        casework.assign(self.user, case, **assignment)
        return self.reply(assignment)
