from rest_framework.routers import SimpleRouter

from mutirao.jobs.api import JobViewSet

router = SimpleRouter()
router.register("jobs", JobViewSet)
urlpatterns = router.urls
