"""Listening forms, the judgement by ear, and revealing early in a blind case."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.auditory import vpa
from cases import recordings
from cases.api.base import Detail, Endpoint, Listing, ReasonSerializer
from cases.listening import entries, forms, judgements, protocols, reveals, variables
from cases.models.listening import Assessment, Judgement, Reveal, Token


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ["id", "variable", "variant", "start_s", "end_s", "word"]


class AssessmentSerializer(serializers.ModelSerializer):
    protocol = serializers.CharField(source="protocol.key")

    class Meta:
        model = Assessment
        fields = ["id", "recording", "rater_name", "consensus", "revision", "state", "protocol"]
        fields += ["locked_at"]


class FormSerializer(AssessmentSerializer):
    protocol_version = serializers.IntegerField(source="protocol.version")
    tokens = TokenSerializer(many=True)

    class Meta(AssessmentSerializer.Meta):
        fields = [*AssessmentSerializer.Meta.fields, "protocol_version", "ratings", "profile"]
        fields += ["examined", "tokens"]


class StartSerializer(serializers.Serializer):
    recording = serializers.IntegerField()
    protocol = serializers.CharField(default=vpa.DEFAULT)


class EntriesSerializer(serializers.Serializer):
    degrees = serializers.DictField(
        child=serializers.IntegerField(allow_null=True), required=False, help_text="By setting."
    )
    rest_neutral = serializers.BooleanField(default=False, help_text="Rate all other settings 0.")
    profile = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)
    add_tokens = TokenSerializer(many=True, required=False)
    remove_tokens = serializers.ListField(child=serializers.IntegerField(), required=False)


class AssessmentList(Listing):
    """Your own forms, and the other raters' locked ones that you may read."""

    serializer_class = AssessmentSerializer
    queryset = Assessment.objects.none()
    filter_backends = ()

    def get_queryset(self) -> Any:
        return forms.visible_forms(self.user, self.case())

    @extend_schema(request=StartSerializer, responses={201: AssessmentSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        case = self.case("review")
        fields = self.valid(StartSerializer)
        recording = recordings.open_exhibit(self.user, case, fields["recording"])
        return self.reply(forms.start(self.user, recording, fields["protocol"]), 201)


class AssessmentDetail(Detail):
    """A PATCH makes all of its entries or none."""

    serializer_class = FormSerializer

    def get_object(self) -> Assessment:
        return forms.open_form(self.user, self.kwargs["assessment_id"])

    @extend_schema(request=EntriesSerializer)
    def patch(self, request: Request, assessment_id: int) -> Response:
        form, given = self.get_object(), self.valid(EntriesSerializer)
        with transaction.atomic():
            forms.begin_edit(self.user, form)
            for setting, degree in given.get("degrees", {}).items():
                entries.rate(self.user, form, setting, degree=degree)
            if given["rest_neutral"]:
                entries.rate_rest_neutral(self.user, form)
            if "profile" in given:
                entries.describe(self.user, form, given["profile"])
            for token_id in given.get("remove_tokens", ()):
                entries.remove_token(self.user, form, token_id)
            for token in given.get("add_tokens", ()):
                entries.add_token(self.user, form, **token)
        return self.reply(form)


class AssessmentLock(Endpoint):
    serializer_class = FormSerializer

    @extend_schema(request=None)
    def post(self, request: Request, assessment_id: int) -> Response:
        form = forms.open_form(self.user, assessment_id)
        forms.lock(self.user, form)
        return self.reply(form)


class AssessmentRevision(Endpoint):
    """A new draft that starts as a copy of your locked form."""

    serializer_class = FormSerializer

    @extend_schema(request=ReasonSerializer, responses={201: FormSerializer})
    def post(self, request: Request, assessment_id: int) -> Response:
        form = forms.open_form(self.user, assessment_id)
        return self.reply(forms.revise(self.user, form, **self.valid(ReasonSerializer)), 201)


class JudgementSerializer(serializers.ModelSerializer):
    questioned = serializers.IntegerField(source="questioned_id")

    class Meta:
        model = Judgement
        read_only_fields = ["id", "revision", "locked_at"]
        fields = [*read_only_fields, "questioned", "known_speaker", "direction", "similarity"]
        fields += ["typicality"]


class Judgements(Endpoint):
    """Record which way the findings by ear point, for the report."""

    serializer_class = JudgementSerializer

    @extend_schema(responses={201: JudgementSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        case = self.case("work")
        fields = self.valid()
        questioned = recordings.open_exhibit(self.user, case, fields.pop("questioned_id"))
        known_speaker = fields.pop("known_speaker", "")
        with transaction.atomic():
            judgements.judge(self.user, questioned, known_speaker, **fields)
            return self.reply(judgements.conclude(self.user, questioned, known_speaker), 201)


class RevealSerializer(ReasonSerializer):
    what = serializers.ChoiceField(Reveal.What.choices)


class Reveals(Endpoint):
    """Open to yourself, early and on record, what blind order hides."""

    serializer_class = RevealSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, case_id: int) -> Response:
        reveals.reveal(self.user, self.case(), **self.valid())
        return Response(status=204)


class Vocabulary(Endpoint):
    """The lab's protocols with their settings, and its variables with their variants."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        found: dict[str, Any] = {
            "protocols": protocols.current(),
            "variables": variables.all_variables().values(),
        }
        return Response({name: [asdict(item) for item in items] for name, items in found.items()})
