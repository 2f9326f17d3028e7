"""Reference corpora, and the populations that cases draw from them."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cases import access, corpora, populations
from cases.api.base import Detail, Endpoint, Listing
from cases.api.recordings import ChannelField
from cases.models.corpus import Corpus, CorpusEntry, Population


class CorpusSerializer(serializers.ModelSerializer):
    file = serializers.FileField(write_only=True, help_text="A zip: a manifest or a folder tree.")

    class Meta:
        model = Corpus
        read_only_fields = ["id", "state", "synthetic", "preview", "job", "created_at"]
        fields = [*read_only_fields, "name", "licence", "file"]


class CorpusList(Listing):
    """An uploaded zip is checked by its `job`; read `preview`, then confirm the import."""

    serializer_class = CorpusSerializer
    queryset = Corpus.objects.all()
    parser_classes = [MultiPartParser]
    filterset_fields = ["state", "name"]

    @extend_schema(responses={202: CorpusSerializer})
    def post(self, request: Request) -> Response:
        return self.reply(corpora.upload_zip(self.user, **self.valid()), 202)


class CorpusDetail(Detail):
    """Only an upload that was never imported can be deleted."""

    serializer_class = CorpusSerializer

    def get_object(self) -> Corpus:
        return get_object_or_404(Corpus, pk=self.kwargs["corpus_id"])

    def delete(self, request: Request, corpus_id: int) -> Response:
        corpora.discard(self.user, self.get_object())
        return Response(status=204)


class CorpusImport(Endpoint):
    serializer_class = CorpusSerializer

    @extend_schema(request=None, responses={202: CorpusSerializer})
    def post(self, request: Request, corpus_id: int) -> Response:
        corpus = get_object_or_404(Corpus, pk=corpus_id)
        corpora.confirm_import(self.user, corpus)
        return self.reply(corpus, 202)


class EntrySerializer(serializers.ModelSerializer):
    speaker = serializers.CharField(source="speaker.code")
    filename = serializers.CharField(source="recording.filename")
    sha256 = serializers.CharField(source="recording.sha256")
    channel = ChannelField(allow_null=True)

    class Meta:
        model = CorpusEntry
        fields = ["recording", "filename", "sha256", "speaker", "session", "channel"]
        fields += ["condition", "metadata"]


class CorpusEntries(Listing):
    serializer_class = EntrySerializer
    queryset = CorpusEntry.objects.none()
    filterset_fields = ["speaker__code"]

    def get_queryset(self) -> QuerySet[CorpusEntry]:
        return corpora.entries_of(get_object_or_404(Corpus, pk=self.kwargs["corpus_id"]))


class PopulationSerializer(serializers.ModelSerializer):
    corpus = serializers.IntegerField(source="corpus_id")
    criteria = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Such as sex=M or age=20..40."
    )
    excluded_speakers = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Population
        read_only_fields = ["id", "speaker_count", "recording_count", "sha256", "created_at"]
        fields = [*read_only_fields, "corpus", "name", "criteria", "rationale"]
        fields += ["excluded_speakers", "exclusion_reason"]


class PopulationList(Listing):
    """A population is frozen as it is made."""

    serializer_class = PopulationSerializer
    queryset = Population.objects.none()

    def get_queryset(self) -> QuerySet[Population]:
        return self.case().populations.all()

    @extend_schema(responses={201: PopulationSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        case = self.case("work")
        fields = self.valid()
        corpus = get_object_or_404(corpora.ready_corpora(), pk=fields.pop("corpus_id"))
        return self.reply(populations.freeze(self.user, case, corpus, **fields), 201)


class PopulationEntries(Listing):
    serializer_class = EntrySerializer
    queryset = CorpusEntry.objects.none()

    def get_queryset(self) -> QuerySet[CorpusEntry]:
        _, population = access.get_in_case(self.user, Population, self.kwargs["population_id"])
        return population.entries.select_related("speaker", "recording")
