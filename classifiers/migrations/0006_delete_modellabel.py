from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("classifiers", "0005_labels_into_the_store")]

    operations = [migrations.DeleteModel(name="ModelLabel")]
