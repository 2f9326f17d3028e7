from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from cases import tokens
from cases.models.token import ApiToken
from cases.models.user import User
from frontend.forms.base import text_area

STAFF_ROLES = [(role.value, role.label) for role in (User.Role.ANALYST, User.Role.MANAGER)]


class NamesForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=200, help_text="As reports will print it.")
    username = forms.CharField(
        label="Username", max_length=150, validators=[User.username_validator]
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="New password",
        strip=False,
        validators=[validate_password],
        help_text="At least 12 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label="The password again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> str:
        if self.data.get("password") != self.cleaned_data["again"]:
            raise forms.ValidationError("The two passwords differ. Type them again.")
        return self.cleaned_data["again"]


class FirstManagerForm(PasswordForm, NamesForm):
    pass


class ChangePasswordForm(PasswordForm):
    field_order = ["current"]
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, *, user: User, **options: Any) -> None:
        super().__init__(**options)
        self.user = user

    def clean_current(self) -> str:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That is not your current password.")
        return self.cleaned_data["current"]


class NewUserForm(NamesForm):
    role = forms.ChoiceField(choices=STAFF_ROLES)


class ProfileForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=200)
    qualifications = forms.CharField(
        required=False, widget=text_area(5), help_text="Printed in the reports that you write."
    )


class UserForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=200, required=False)
    role = forms.ChoiceField(choices=User.Role.choices)
    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="Deactivating ends this account's logins and tokens, and voids its password.",
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Six-digit code",
        max_length=10,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
        ),
    )


class TokenForm(forms.Form):
    label = forms.CharField(max_length=100, help_text="What will use it.")
    client = forms.CharField(
        label="Upload client's username",
        required=False,
        help_text="The account is made if needed. Leave this empty for a token of your own.",
    )
    scope = forms.ChoiceField(choices=ApiToken.Scope.choices)
    days = forms.IntegerField(label="Days until it expires", initial=tokens.DEFAULT_DAYS)

    def __init__(self, *, user: User, **options: Any) -> None:
        super().__init__(**options)
        if not user.is_manager:
            del self.fields["client"]
