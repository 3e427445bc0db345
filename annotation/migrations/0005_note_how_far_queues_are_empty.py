from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_drop_packed_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledger",
            name="empty_through",
            field=models.JSONField(default=list),
        ),
    ]
