"""Comparison runs and their results."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.comparison.settings import Settings
from analysis.systems.catalogue import SYSTEMS
from analysis.verbal import Scale, verbal
from cases import blinding, comparisons, lab, staleness
from cases.api.base import Detail, Listing
from cases.models.comparison import Comparison


class HeadlineSerializer(serializers.Serializer):
    questioned = serializers.ListField(child=serializers.CharField())
    suspect = serializers.CharField()
    log10_lr = serializers.FloatField(allow_null=True, help_text="Bounded. Null: see `no_lr`.")
    verbal = serializers.CharField(allow_null=True)
    capped = serializers.BooleanField()
    cllr = serializers.FloatField(allow_null=True)
    no_lr = serializers.DictField(allow_null=True)


class ComparisonSerializer(serializers.ModelSerializer):
    state = serializers.CharField(source="job.state")
    stale = serializers.SerializerMethodField(help_text="Why the run is out of date, if it is.")
    findings = serializers.SerializerMethodField(help_text="Empty until done, or while blinded.")

    class Meta:
        model = Comparison
        fields = ["id", "case", "number", "population", "job", "state", "stale", "findings"]
        fields += ["created_at"]

    def _case_facts(self, run: Comparison) -> tuple[dict[str, Any], bool, Scale]:
        """Looked up once for a whole list, whose runs are of one case."""
        if "facts" not in self.context:
            hidden = blinding.hides_result(self.context["request"].user, run.case)
            self.context["facts"] = staleness.inputs(run.case), hidden, lab.verbal_scale()
        return self.context["facts"]

    def get_stale(self, run: Comparison) -> list[str]:
        return staleness.reasons(run.inputs, self._case_facts(run)[0])

    @extend_schema_field(HeadlineSerializer(many=True))
    def get_findings(self, run: Comparison) -> list[dict[str, Any]]:
        _, hidden, scale = self._case_facts(run)
        return [
            finding | {"verbal": None if finding["no_lr"] else verbal(finding["log10_lr"], scale)}
            for finding in ([] if hidden else run.summary)
        ]


class ResultSerializer(ComparisonSerializer):
    result = serializers.DictField(allow_null=True)

    class Meta(ComparisonSerializer.Meta):
        fields = [*ComparisonSerializer.Meta.fields, "settings", "result"]


class RunSerializer(serializers.Serializer):
    population = serializers.IntegerField()
    systems = serializers.ListField(child=serializers.ChoiceField(list(SYSTEMS)), required=False)
    calibration = serializers.ChoiceField(["logistic", "bigaussian"], default=Settings.calibration)
    simulate = serializers.BooleanField(default=True)
    pooling_assumption = serializers.CharField(required=False, allow_blank=True)


class ComparisonList(Listing):
    """Every run of the case. A new one is answered at once: follow its `job`."""

    serializer_class = ComparisonSerializer
    queryset = Comparison.objects.none()
    filterset_fields = ["number"]

    def get_queryset(self) -> QuerySet[Comparison]:
        return comparisons.open_runs(self.user, self.case())

    @extend_schema(request=RunSerializer, responses={202: ComparisonSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        case = self.case("work")
        fields = self.valid(RunSerializer)
        population = get_object_or_404(case.populations, pk=fields.pop("population"))
        return self.reply(comparisons.start_comparison(self.user, case, population, **fields), 202)


class ComparisonDetail(Detail):
    """The whole result: findings, caveats, validation trials and provenance."""

    serializer_class = ResultSerializer

    def get_object(self) -> Comparison:
        return comparisons.open_comparison(self.user, self.kwargs["comparison_id"])
