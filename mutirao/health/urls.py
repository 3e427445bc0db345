from django.urls import path

from mutirao.health import views

urlpatterns = [path("health/", views.health), path("metrics/", views.metrics)]
