"""Every route, with who may use it."""

from functools import partial

from django.contrib.auth.views import LogoutView
from django.urls import path

from autograder.web import (
    accounts,
    api,
    classes,
    marking,
    one_student,
    people,
    rendering,
    running,
    students,
)
from autograder.web.guards import Access, View, guarded
from autograder.web.lti import launches
from autograder.web.lti import pages as lti_pages

_ONE = "staff/assignments/<str:name>/"

ROUTES: dict[Access, list[tuple[str, View, str]]] = {
    "anyone": [
        ("static/<str:name>", rendering.static, "static"),
        ("sign-in/", accounts.sign_in, "sign-in"),
        ("sign-out/", LogoutView.as_view(), "sign-out"),
        ("welcome/<int:person>/<str:token>/", accounts.welcome, "welcome"),
        ("lti/keys", launches.keys, "lti-keys"),
        ("lti/login", launches.login, "lti-login"),
        ("lti/launch", launches.launch, "lti-launch"),
    ],
    "token": [
        ("api/assignments", api.assignments, "api-assignments"),
        ("api/assignments/<str:name>/attempts", api.submit, "api-submit"),
        ("api/attempts/<slug:receipt>", api.attempt, "api-attempt"),
    ],
    "member": [
        ("", students.home, "home"),
        ("account/", accounts.account, "account"),
        ("assignments/<str:name>/", students.assignment, "assignment"),
        ("assignments/<str:name>/notebook", students.notebook, "notebook"),
        ("assignments/<str:name>/upload", students.upload, "upload"),
        ("attempts/<slug:receipt>/", students.attempt, "attempt"),
        ("attempts/<slug:receipt>/progress", students.progress, "progress"),
        ("attempts/<slug:receipt>/files", students.handed_in, "handed-in"),
    ],
    "staff": [
        ("staff/", classes.course, "course"),
        ("staff/log/", classes.log, "log"),
        (_ONE, classes.by_student, "by-student"),
        (_ONE + "checks/", partial(classes.by_outcome, template="by_check"), "by-check"),
        (_ONE + "mistakes/", partial(classes.by_outcome, template="by_mistake"), "by-mistake"),
        (_ONE + "review/", classes.review, "review"),
        (_ONE + "questions/", marking.questions, "questions"),
        (_ONE + "mark/", marking.mark, "mark"),
        (_ONE + "students/<int:person>/", one_student.student, "student"),
    ],
    "instructor": [
        ("staff/roster/", people.roster, "roster"),
        ("staff/roster/links", people.links, "links"),
        ("staff/roster/new/", people.person, "new-person"),
        ("staff/roster/<int:person>/", people.person, "person"),
        ("staff/grades.csv", running.export_all, "export-all"),
        ("staff/lms/", lti_pages.lms, "lms"),
        (_ONE + "lms/", lti_pages.deliveries, "deliveries"),
        (_ONE + "rules/", running.rules, "rules"),
        (_ONE + "batch/", running.batch, "batch"),
        (_ONE + "regrade/", running.regrade, "regrade"),
        (_ONE + "export/", running.export, "export"),
    ],
}

urlpatterns = [
    path(route, guarded(view, access), name=name)
    for access, routes in ROUTES.items()
    for route, view, name in routes
]
handler403, handler404 = rendering.forbidden, rendering.not_found
