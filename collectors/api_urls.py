from rest_framework.routers import SimpleRouter

from collectors.api import CollectionViewSet

router = SimpleRouter()
router.register("collections", CollectionViewSet)
urlpatterns = router.urls
