from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="auditevent",
            name="cases_audit_actor_i_79b1ea_idx",
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                fields=["actor_id", "action", "-id"], name="cases_audit_actor_i_1215e4_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                fields=["actor_id", "case_id", "at"], name="cases_audit_actor_i_bcd509_idx"
            ),
        ),
    ]
