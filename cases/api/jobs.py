"""Jobs: following one, and cancelling it."""

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cases import blinding
from cases.api.base import Detail, Endpoint, Listing, NumberFilter
from cases.api.paging import NewestFirst
from cases.jobs import ledger
from cases.models.job import Job


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "case", "state", "stage", "fraction", "created_at", "finished_at"]


class JobDetailSerializer(JobSerializer):
    message = serializers.SerializerMethodField(help_text="Why it failed, and what to do.")
    lacks_worker = serializers.SerializerMethodField()

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "message", "lacks_worker"]

    def get_message(self, job: Job) -> str:
        if (
            job.message
            and job.case
            and blinding.hides_result(self.context["request"].user, job.case)
        ):
            return "The reason is hidden by the case's blind order."
        return job.message

    def get_lacks_worker(self, job: Job) -> bool:
        return ledger.lacks_worker(job)


class JobFilter(filters.FilterSet):
    case = NumberFilter("case__id")
    state = filters.ChoiceFilter(choices=Job.State.choices)


class JobList(Listing):
    """The jobs of your cases, and those that you asked for."""

    serializer_class = JobSerializer
    queryset = Job.objects.none()
    pagination_class = NewestFirst
    filterset_class = JobFilter

    def get_queryset(self) -> QuerySet[Job]:
        return ledger.visible_jobs(self.user).only(*JobSerializer.Meta.fields)


class JobDetail(Detail):
    serializer_class = JobDetailSerializer

    def get_object(self) -> Job:
        return ledger.get_job(self.user, self.kwargs["job_id"])


class JobCancel(Endpoint):
    serializer_class = JobDetailSerializer

    @extend_schema(request=None)
    def post(self, request: Request, job_id: int) -> Response:
        ledger.cancel(self.user, ledger.get_job(self.user, job_id))
        return self.reply(ledger.get_job(self.user, job_id))
