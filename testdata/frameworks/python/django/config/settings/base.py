import os

SECRET_KEY = "only for this sample"
ALLOWED_HOSTS = ["testserver"]
INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth"]
MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]
ROOT_URLCONF = "config.urls"
API_ROOT = os.environ.get("SAMPLE_API_ROOT", "replaced/")
