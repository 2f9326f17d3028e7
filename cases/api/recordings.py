"""A case's recordings, and the speaker's stretches in each."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.spans import Span
from cases import access, blinding, recordings, samples
from cases.api.base import Detail, Endpoint, Listing, attachment, returns_file
from cases.models.case import Case
from cases.models.recording import Recording, Sample


class RecordingSerializer(serializers.ModelSerializer):
    triage = serializers.ListField(
        child=serializers.DictField(),
        allow_null=True,
        help_text="One sheet a channel; empty until `triage_job` is done. Null, and with it any "
        "file name that is not your own, where you may not read this evidence.",
    )
    filename = serializers.CharField(allow_null=True)

    class Meta:
        model = Recording
        fields = ["id", "case", "role", "filename", "sha256", "size_bytes", "supplied_by"]
        fields += ["uploaded_at", "withdrawn", "triage", "triage_job"]

    def to_representation(self, recording: Recording) -> dict[str, Any]:
        shown = super().to_representation(recording)
        if recording.role in self.context.get("closed_roles", ()):
            shown["triage"] = None
            if recording.uploaded_by_id != self.context["request"].user.pk:
                shown |= {"filename": None, "supplied_by": "", "withdrawn": ""}
        return shown


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    role = serializers.ChoiceField([role.value for role in recordings.CASE_ROLES])
    sha256 = serializers.CharField(
        required=False, allow_blank=True, help_text="If it is not the file's, nothing is stored."
    )
    supplied_by = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="Default: the account's name."
    )


class RecordingList(Listing):
    """An upload is answered once its bytes are on the disk. Sending the same file again in the
    same role gives the first recording, with status 200."""

    serializer_class = RecordingSerializer
    queryset = Recording.objects.none()
    parser_classes = [MultiPartParser]
    filterset_fields = ["role", "sha256"]
    upload_methods = ("GET", "POST")
    closed_roles: tuple[str, ...] = ()

    def open_case(self, right: access.Right) -> Case:
        case = self.case(right)
        uploads_only = self.request.auth.scope == "upload"
        if uploads_only or "read" not in access.rights(self.user, case):
            self.closed_roles = recordings.CASE_ROLES
        elif blinding.hides_known(self.user, case):
            self.closed_roles = (Recording.Role.KNOWN,)
        return case

    def get_queryset(self) -> QuerySet[Recording]:
        return self.open_case("see").recordings.all()

    def get_serializer_context(self) -> dict[str, Any]:
        return super().get_serializer_context() | {"closed_roles": self.closed_roles}

    @extend_schema(
        request=UploadSerializer, responses={200: RecordingSerializer, 201: RecordingSerializer}
    )
    def post(self, request: Request, case_id: int) -> Response:
        case = self.open_case("upload")
        fields = self.valid(UploadSerializer)
        fields["supplied_by"] = fields.get("supplied_by") or str(self.user)
        recording, new = recordings.add_recording(
            self.user, case, filename=fields["file"].name, **fields
        )
        return self.reply(recording, 201 if new else 200)


class RecordingDetail(Detail):
    serializer_class = RecordingSerializer

    def get_object(self) -> Recording:
        return recordings.open_recording(self.user, self.kwargs["recording_id"])


class Original(Endpoint):
    """The file, byte for byte."""

    @returns_file
    def get(self, request: Request, recording_id: int) -> FileResponse:
        recording = recordings.open_original(self.user, recording_id)
        return attachment(recording.path, recording.filename, "application/octet-stream")


class WithdrawalSerializer(serializers.Serializer):
    reason = serializers.CharField(allow_blank=True, help_text="Empty to use the recording again.")


class Withdrawal(Endpoint):
    """Stop comparing a recording. It stays on record."""

    serializer_class = RecordingSerializer

    @extend_schema(request=WithdrawalSerializer)
    def post(self, request: Request, recording_id: int) -> Response:
        recording = recordings.open_recording(self.user, recording_id, "work")
        recordings.withdraw(self.user, recording, **self.valid(WithdrawalSerializer))
        return self.reply(recording)


class ChannelField(serializers.IntegerField):
    """People count channels from 1, and the code from 0."""

    def to_representation(self, value: int) -> int:
        return value + 1


class SpanSerializer(serializers.Serializer):
    start_s = serializers.FloatField(min_value=0)
    end_s = serializers.FloatField(min_value=0)


class FactsSerializer(serializers.Serializer):
    sex = serializers.ChoiceField(["M", "F"], required=False)
    language = serializers.CharField(max_length=50, required=False)
    style = serializers.CharField(max_length=50, required=False)
    effort = serializers.CharField(max_length=50, required=False)
    recorded_on = serializers.DateField(required=False)
    recorded_at = serializers.CharField(max_length=8, required=False, help_text="Such as 08:30.")


class SampleSerializer(serializers.ModelSerializer):
    channel = ChannelField(min_value=1, help_text="From 1.")
    spans = SpanSerializer(many=True, required=False, help_text="None: the whole recording.")
    facts = FactsSerializer(required=False)

    class Meta:
        model = Sample
        read_only_fields = ["id", "recording", "revision", "created_at"]
        fields = [*read_only_fields, "channel", "spans", "speaker", "facts"]


class SampleList(Listing):
    """Every revision of the speaker's stretches; the last is in force. Triage must be done."""

    serializer_class = SampleSerializer
    queryset = Sample.objects.none()

    def get_queryset(self) -> QuerySet[Sample]:
        return recordings.open_recording(self.user, self.kwargs["recording_id"]).samples.all()

    @extend_schema(responses={201: SampleSerializer})
    def post(self, request: Request, recording_id: int) -> Response:
        recording = recordings.open_recording(self.user, recording_id, "work")
        fields = self.valid()
        fields["channel"] -= 1
        fields["spans"] = [Span(**span) for span in fields.get("spans", ())]
        return self.reply(samples.mark_sample(self.user, recording, **fields), 201)
