"""The forms that staff fill in."""

from datetime import datetime
from typing import Any

from django import forms

from autograder.errors import InputError
from autograder.gradebook.models import Person, Posting
from autograder.gradebook.times import parse_time, zone_called


def _time_field(label: str) -> forms.CharField:
    picker = forms.TextInput({"type": "datetime-local", "step": 1})
    return forms.CharField(label=label, required=False, widget=picker)


def for_picker(time: datetime | None, posting: Posting) -> str:
    return f"{posting.local(time):%Y-%m-%dT%H:%M:%S}" if time else ""


class _WithTimes(forms.Form):
    def read_times(self, zone: str, *names: str) -> None:
        for name in names:
            try:
                text = self.cleaned_data.get(name)
                self.cleaned_data[name] = parse_time(text, zone) if text else None
            except InputError as error:
                self.add_error(name, str(error))


class RulesForm(_WithTimes):
    _TIMES = ("opens_at", "due_at")

    def __init__(self, posting: Posting, data: Any) -> None:
        fields = forms.fields_for_model(Posting, exclude=["name", "max_score"])
        initial = {name: getattr(posting, name) for name in fields}
        initial |= {name: for_picker(initial[name], posting) for name in self._TIMES}
        super().__init__(data, initial=initial)
        self.fields = {
            name: _time_field(str(field.label)) if name in self._TIMES else field
            for name, field in fields.items()
        }
        self.fields["why"] = forms.CharField(label="Reason, for the log", required=False)

    def clean(self) -> None:
        try:
            self.cleaned_data["zone"] = zone_called(self.cleaned_data.get("zone", ""))
            self.read_times(self.cleaned_data["zone"], *self._TIMES)
        except InputError as error:
            self.add_error("zone", str(error))


class TermsForm(_WithTimes):
    due_at = _time_field("Extended until")
    extra_attempts = forms.IntegerField(min_value=0, max_value=1000)
    is_excused = forms.BooleanField(label="Excused", required=False)
    why = forms.CharField(label="Reason, for the log")

    zone = "UTC"

    def clean(self) -> None:
        self.read_times(self.zone, "due_at")


class MarkForm(forms.Form):
    receipt = forms.CharField()
    check = forms.CharField()
    score = forms.CharField(required=False)
    comment = forms.CharField(required=False, max_length=10_000)
    seen = forms.IntegerField()
    why = forms.CharField(required=False)


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Person
        fields = ["username", "name", "email", "role", "is_active"]
