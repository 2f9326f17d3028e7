from django.urls import include, path

urlpatterns = [path("", include("frontend.urls")), path("api/v1/", include("cases.api.urls"))]
