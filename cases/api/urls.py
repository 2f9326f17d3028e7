from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from cases.api import (
    assessments,
    audit,
    cases,
    comparisons,
    corpora,
    jobs,
    recordings,
    reports,
)

_CASE, _RECORDING = "cases/<int:case_id>/", "recordings/<int:recording_id>/"
_CORPUS, _REPORT = "corpora/<int:corpus_id>/", "reports/<int:reportversion_id>/"
_ENDPOINTS = {
    "cases/": cases.CaseList,
    _CASE: cases.CaseDetail,
    f"{_CASE}propositions/": cases.PropositionsList,
    f"{_CASE}team/": cases.Team,
    f"{_CASE}recordings/": recordings.RecordingList,
    _RECORDING: recordings.RecordingDetail,
    f"{_RECORDING}original/": recordings.Original,
    f"{_RECORDING}withdrawal/": recordings.Withdrawal,
    f"{_RECORDING}samples/": recordings.SampleList,
    "corpora/": corpora.CorpusList,
    _CORPUS: corpora.CorpusDetail,
    f"{_CORPUS}import/": corpora.CorpusImport,
    f"{_CORPUS}entries/": corpora.CorpusEntries,
    f"{_CASE}populations/": corpora.PopulationList,
    "populations/<int:population_id>/entries/": corpora.PopulationEntries,
    f"{_CASE}comparisons/": comparisons.ComparisonList,
    "comparisons/<int:comparison_id>/": comparisons.ComparisonDetail,
    f"{_CASE}assessments/": assessments.AssessmentList,
    "assessments/<int:assessment_id>/": assessments.AssessmentDetail,
    "assessments/<int:assessment_id>/lock/": assessments.AssessmentLock,
    "assessments/<int:assessment_id>/revisions/": assessments.AssessmentRevision,
    f"{_CASE}judgements/": assessments.Judgements,
    f"{_CASE}reveals/": assessments.Reveals,
    "vocabulary/": assessments.Vocabulary,
    f"{_CASE}opinion/": reports.OpinionDetail,
    f"{_CASE}reports/": reports.ReportList,
    _REPORT: reports.ReportDetail,
    f"{_REPORT}pdf/": reports.ReportPdf,
    f"{_REPORT}docx/": reports.ReportDocx,
    f"{_REPORT}steps/": reports.ReportStep,
    f"{_REPORT}comments/": reports.ReportComments,
    f"{_CASE}bundles/": reports.BundleList,
    "bundles/<int:bundle_id>/file/": reports.BundleFile,
    "jobs/": jobs.JobList,
    "jobs/<int:job_id>/": jobs.JobDetail,
    "jobs/<int:job_id>/cancel/": jobs.JobCancel,
    "audit-events/": audit.EventList,
}

urlpatterns = [
    *(
        path(route, view.as_view(), name=f"api_{view.__name__}")
        for route, view in _ENDPOINTS.items()
    ),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
]
