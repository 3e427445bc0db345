from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0004_upgrade_comments"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(
                condition=models.Q(("platform", "file"), _negated=True),
                fields=["text_key"],
                name="comment_on_platform",
            ),
        ),
    ]
