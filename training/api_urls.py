from rest_framework.routers import SimpleRouter

from training.api import RunViewSet

router = SimpleRouter()
router.register("runs", RunViewSet)
urlpatterns = router.urls
