from django.urls import path

from mutirao.jobs import views

app_name = "jobs"
urlpatterns = [
    path("console/jobs/", views.job_list, name="list"),
    path("console/jobs/<int:pk>/", views.job_detail, name="detail"),
    path("console/jobs/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("console/jobs/<int:pk>/retry/", views.retry, name="retry"),
]
