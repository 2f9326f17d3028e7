from cases.discovery import modules_of

urlpatterns = [route for module in modules_of("frontend.views") for route in module.urlpatterns]
