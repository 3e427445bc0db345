from django.urls import include, path

from collectors import views

app_name = "collectors"
_pages = [
    path("", views.overview, name="list"),
    path("new/<slug:kind>/", views.new, name="new"),
    path("credentials/<slug:kind>/", views.edit_credentials, name="credentials"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/run/", views.run, name="run"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("counts/", views.counts, name="counts"),
    path("retention/", views.show_retention, name="retention"),
    path("retention/<int:pk>/<slug:platform>/refresh/", views.refresh, name="refresh"),
    path("retention/<int:pk>/<slug:platform>/purge/", views.purge, name="purge"),
]
urlpatterns = [path("console/collectors/", include(_pages))]
