from django.urls import path

from corpus import browse, views

app_name = "corpus"
urlpatterns = [
    path("console/sources/", views.sources, name="sources"),
    path("console/sources/upload/", views.upload, name="upload"),
    path("console/sources/upload/<int:pk>/", views.preview, name="preview"),
    path("console/sources/<int:pk>/purge/", views.purge_originals, name="purge_originals"),
    path("console/sources/<int:pk>/delete/", views.delete_source, name="delete_source"),
    path("console/comments/", browse.browse, name="browse"),
    path("console/comments/<int:pk>/", browse.show_comment, name="comment"),
    path("console/lexicon/", views.edit_lexicon, name="lexicon"),
    path("console/lexicon/<int:pk>/remove/", views.remove_expression, name="remove_expression"),
]
