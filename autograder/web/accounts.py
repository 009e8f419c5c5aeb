"""Signing in, by link or by password, and each person's own account page."""

import secrets
from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from autograder.gradebook.lookup import find_person
from autograder.gradebook.models import Person
from autograder.web.guards import digest_of, forgive, knock, member
from autograder.web.rendering import page, refusal
from autograder.web.site import site

_WRONG_PASSWORDS, _MINUTES = 10, 10


class _SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        person = find_person(self.cleaned_data.get("username", ""))
        if not person:  # hashing for it would let a stranger keep the processor busy
            raise self.get_invalid_login_error()
        knock("password", person, _WRONG_PASSWORDS, _MINUTES)
        self.cleaned_data["username"] = person.username
        cleaned = super().clean()
        if self.get_user():
            forgive("password", person)
        return cleaned


sign_in = LoginView.as_view(template_name="sign_in.html", authentication_form=_SignInForm)


def welcome(request: HttpRequest, person: int, token: str) -> HttpResponse:
    """It takes a click, since mail scanners open every link that they see."""
    with transaction.atomic():
        found = Person.objects.select_for_update().filter(id=person, is_active=True).first()
        if not default_token_generator.check_token(found, token):
            return refusal(
                request, "This link has been used or is too old; ask for a new one.", 403
            )
        if request.method != "POST":
            return page(request, "welcome", person=found)
        login(request, found)
    return redirect("home")


def account(request: HttpRequest) -> HttpResponse:
    person, token = member(request), None
    form = SetPasswordForm(person, request.POST if "new_password1" in request.POST else None)
    if form.is_bound:
        knock("new password", person, _WRONG_PASSWORDS, _MINUTES)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, f"From now on you can sign in as {person.username}.")
        return redirect("home")
    if "token" in request.POST:
        token = secrets.token_hex(24)
        Person.objects.filter(id=person.id).update(token_digest=digest_of(token))
    return page(request, "account", form=form, token=token, base=site().url)
