"""Files that wait to be imported."""

from datetime import timedelta
from pathlib import PurePath

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from corpus.models import Upload
from mutirao.keys import new_token

KEPT_FOR = timedelta(days=7)


def keep_upload(file: UploadedFile) -> Upload:
    upload = Upload(name=PurePath(file.name or "").name)
    upload.file.save(new_token(), file)
    return upload


def discard_upload(upload: Upload) -> None:
    upload.file.delete(save=False)
    upload.delete()


def discard_abandoned_uploads() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        discard_upload(upload)
