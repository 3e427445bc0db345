from django.urls import path

from training import published, views

app_name = "training"
_OF_RELEASE = "datasets/<slug:slug>/v<str:number>/models/"
urlpatterns = [
    path(_OF_RELEASE, published.run_list, name="of_release"),
    path(f"{_OF_RELEASE}compare/", published.compare, name="public_compare"),
    path(f"{_OF_RELEASE}<int:pk>/", published.report, name="public_report"),
    path(f"{_OF_RELEASE}<int:pk>/model.zip", published.download, name="public_download"),
    path("console/models/", views.run_list, name="list"),
    path("console/models/new/", views.new_run, name="new"),
    path("console/models/<int:pk>/", views.run_page, name="run"),
    path("console/models/<int:pk>/report.<slug:extension>", views.download_report, name="report"),
    path("console/models/<int:pk>/model.zip", views.download_model, name="download"),
    path("console/models/<int:pk>/compare/", views.compare, name="compare"),
    path("console/models/<int:pk>/challenge/", views.challenge, name="challenge"),
    path("console/models/<int:pk>/delete/", views.delete_run, name="delete"),
    path("console/models/for/<slug:slug>/", views.campaign_page, name="campaign"),
    path("console/models/for/<slug:slug>/<int:pk>/roll-back/", views.roll_back, name="roll_back"),
]
