from django.urls import include, path, re_path

from cases.api.errors import no_such_endpoint

urlpatterns = [
    # First, since a page passes it with one test, and an endpoint would take one for each page.
    path("api/v1/", include("cases.api.urls")),
    path("", include("frontend.urls")),
    path("api/v1/", include([re_path("", no_such_endpoint)])),
]
