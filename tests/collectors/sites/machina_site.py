"""Serves a django-machina forum on the given port: 2 boards of 3 topics of 7 posts, all paged."""

import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path
from machina import MACHINA_MAIN_TEMPLATE_DIR

PARTS = [
    "forum", "forum_conversation", "forum_conversation.forum_attachments",
    "forum_conversation.forum_polls", "forum_feeds", "forum_moderation", "forum_search",
    "forum_tracking", "forum_member", "forum_permission",
]  # fmt: skip
CACHE = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
settings.configure(
    SECRET_KEY="only for this test",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": "forum.sqlite3",
            "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
        }
    },
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")),
        *("mptt", "haystack", "widget_tweaks", "machina"),
        *(f"machina.apps.{part}" for part in PARTS),
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [MACHINA_MAIN_TEMPLATE_DIR],
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "machina.core.context_processors.metadata",
                ]
            },
        }
    ],
    CACHES={"default": CACHE, "machina_attachments": CACHE},
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    MACHINA_FORUM_TOPICS_NUMBER_PER_PAGE=2,
    MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=3,
    LANGUAGE_CODE="pt-br",
)
django.setup()
urlpatterns = [path("", include("machina.urls"))]


def fill():
    from django.contrib.auth.models import AnonymousUser, User
    from machina.apps.forum.models import Forum
    from machina.apps.forum_conversation.models import Post, Topic
    from machina.apps.forum_permission.shortcuts import assign_perm

    ana = User.objects.create(username="ana")
    for permission in ("can_see_forum", "can_read_forum"):
        assign_perm(permission, AnonymousUser())
    for board in range(2):
        forum = Forum.objects.create(name=f"Seção {board}", type=Forum.FORUM_POST)
        for number in range(3):
            name = f"{board}.{number}"
            about = {"poster": ana, "subject": f"Tópico {name}"}
            topic = Topic.objects.create(forum=forum, type=0, status=0, **about)
            for post in range(7):
                Post.objects.create(topic=topic, content=f"Opinião {name}.{post}", **about)


call_command("migrate", verbosity=0, skip_checks=True)
fill()
call_command("runserver", f"127.0.0.1:{sys.argv[1]}", use_reloader=False, skip_checks=True)
