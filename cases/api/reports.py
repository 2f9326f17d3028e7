"""The opinion, the report's versions and their review, and disclosure bundles."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cases.api.base import Detail, Endpoint, Listing, attachment, returns_file
from cases.disclosure import exporting
from cases.models.report import Bundle, Opinion, ReportComment, ReportVersion
from cases.reports import drafting, issuing, review


class OpinionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Opinion
        fields = ["revision", *drafting.FIELDS]
        extra_kwargs = {"revision": {"help_text": "Send the one you read, so as not to overwrite."}}


class OpinionDetail(Detail):
    """The analyst's own sections, which every new version takes in."""

    serializer_class = OpinionSerializer

    def get_object(self) -> Opinion:
        return drafting.opinion_of(drafting.open_case(self.user, self.kwargs["case_id"]))

    def patch(self, request: Request, case_id: int) -> Response:
        case = drafting.open_case(self.user, case_id, "work")
        return self.reply(drafting.write_opinion(self.user, case, **self.valid(partial=True)))


class VersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ReportVersion
        fields = ["id", "case", "number", "state", "job", "created_at", "issued_at"]
        fields += ["audit_head_sha256", "pdf_sha256", "docx_sha256"]


class ReportSerializer(VersionSerializer):
    document = serializers.SerializerMethodField()
    standing = serializers.SerializerMethodField(help_text="What stands in the way of review.")

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "standing", "document"]

    def get_document(self, version: ReportVersion) -> dict[str, Any]:
        return issuing.read(self.context["request"].user, version)

    def get_standing(self, version: ReportVersion) -> dict[str, Any]:
        return asdict(review.standing(version))

    def to_representation(self, version: ReportVersion) -> dict[str, Any]:
        review.require_state(version, *ReportVersion.State.values)
        return super().to_representation(version)


class ReportList(Listing):
    """Every version. A POST drafts a new one: follow its `job`."""

    serializer_class = VersionSerializer
    queryset = ReportVersion.objects.none()
    filterset_fields = ["state"]

    def get_queryset(self) -> QuerySet[ReportVersion]:
        case = drafting.open_case(self.user, self.kwargs["case_id"])
        return case.report_versions.defer("document")

    @extend_schema(request=None, responses={202: VersionSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        return self.reply(drafting.draft_report(self.user, self.case("work")), 202)


class OnVersion(Endpoint):
    serializer_class: type[serializers.Serializer] = VersionSerializer

    def get_object(self) -> ReportVersion:
        return drafting.open_version(self.user, self.kwargs["reportversion_id"])


class ReportDetail(OnVersion, Detail):
    serializer_class = ReportSerializer


class ReportPdf(OnVersion):
    kind = "pdf"

    @returns_file
    def get(self, request: Request, reportversion_id: int) -> FileResponse:
        return attachment(*issuing.export(self.user, self.get_object(), self.kind))


class ReportDocx(ReportPdf):
    kind = "docx"


class StepSerializer(serializers.Serializer):
    step = serializers.ChoiceField(["submit", "approve", "request_changes", "issue"])
    note = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="The reviewer's note, or why flagged wording stands.",
    )


class ReportStep(OnVersion):
    """Move a version through review. Nobody approves their own work."""

    @extend_schema(request=StepSerializer)
    def post(self, request: Request, reportversion_id: int) -> Response:
        version, given = self.get_object(), self.valid(StepSerializer)
        if given["step"] == "submit":
            review.submit(self.user, version, wording_reason=given["note"])
        elif given["step"] == "issue":
            issuing.issue(self.user, version)
        else:
            review.decide(
                self.user, version, approved=given["step"] == "approve", note=given["note"]
            )
        return self.reply(self.get_object())


class CommentSerializer(serializers.ModelSerializer):
    author = serializers.StringRelatedField()

    class Meta:
        model = ReportComment
        fields = ["id", "section", "text", "author", "created_at"]


class ReportComments(OnVersion, Listing):
    serializer_class = CommentSerializer
    queryset = ReportComment.objects.none()

    def get_queryset(self) -> QuerySet[ReportComment]:
        return self.get_object().comments.select_related("author")

    @extend_schema(responses={201: CommentSerializer})
    def post(self, request: Request, reportversion_id: int) -> Response:
        return self.reply(review.comment(self.user, self.get_object(), **self.valid()), 201)


class BundleSerializer(serializers.ModelSerializer):
    with_population = serializers.BooleanField(default=False)

    class Meta:
        model = Bundle
        read_only_fields = ["id", "job", "sha256", "size_bytes", "created_at"]
        fields = [*read_only_fields, "with_population"]


class BundleList(Listing):
    """Disclosure bundles. A POST packs a new one: follow its `job`."""

    serializer_class = BundleSerializer
    queryset = Bundle.objects.none()

    def get_queryset(self) -> QuerySet[Bundle]:
        return drafting.open_case(self.user, self.kwargs["case_id"]).bundles.all()

    @extend_schema(responses={202: BundleSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        return self.reply(exporting.request_bundle(self.user, self.case(), **self.valid()), 202)


class BundleFile(Endpoint):
    @returns_file
    def get(self, request: Request, bundle_id: int) -> FileResponse:
        return attachment(*exporting.open_bundle(self.user, bundle_id), "application/zip")
