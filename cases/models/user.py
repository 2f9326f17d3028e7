from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    class Role(models.TextChoices):
        ANALYST = "analyst"
        MANAGER = "manager"
        CLIENT = "client", "Upload client"

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField("full name", max_length=200, blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.ANALYST)
    qualifications = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_manager(self) -> bool:
        return self.role == self.Role.MANAGER
