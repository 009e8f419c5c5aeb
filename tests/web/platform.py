"""An LMS on loopback. Its messages, tokens and checks are those of the `lti1p3platform` package."""

import html
import json
import threading
import types
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROLES = {
    "teacher": ["membership#Instructor"],
    "helper": ["membership#Instructor", "membership/Instructor#TeachingAssistant"],
    "ann": ["membership#Learner", "institution/person#Instructor"],
}


def new_key():
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(True, None).decode(), key.export_to_pem().decode()


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, tool):
        self.placed, self.scores, self.refusals_left = [], [], 0
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.platform, self.url = self, f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        private, public = new_key()
        self._registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id("grader")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch?choose")
            .set_tool_key_set_url(f"{tool}/lti/keys")
            .set_platform_private_key(private)
            .set_platform_public_key(public)
        )

    def get_registration_by_params(self):
        return self._registration

    @property
    def settings(self):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "keys")}
        return {"issuer": self.url, "client_id": "grader", **urls}

    def start_url(self, user, purpose="open"):
        login = _Login(None, self)
        login.set_lti_message_hint(purpose)
        if purpose == "place":
            login.set_deeplinking_launch_url()
        return login.initiate_login(user)

    def launch_form(self, query, course="ours", seconds=300):
        user, launch = query["login_hint"], _Launch(types.SimpleNamespace(get_data=query), self)
        launch.set_user_data(f"id-{user}", [ROLE + role for role in ROLES[user]], user.title())
        launch.set_launch_context_claim(course, context_title=f"Course {course}")
        launch.set_id_token_expiration(seconds)
        if query["lti_message_hint"] == "place":
            launch.set_dl(f"{self.url}/placed", accept_types={"ltiResourceLink"})
        else:
            launch.set_resource_link_claim("link")
            launch.set_ags(f"{self.url}/items", f"{self.url}/items/7?type=1")
            for item in self.placed:
                launch.set_custom_parameters_claim(item["custom"] | {"login": user})
        return launch.lti_launch()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, query = self.server.platform, dict(parse_qsl(urlsplit(self.path).query))
        if self.path == "/keys":
            self._reply(json.dumps(platform.get_jwks()))
        elif self.path.startswith("/course"):
            self._reply(f'<iframe height=500 src="{html.escape(platform.start_url(**query))}">')
        elif self.path.startswith("/auth"):
            form = platform.launch_form(query)
            fields = "".join(
                f'<input name={it} value="{form[it]}">' for it in ("state", "id_token")
            )
            action = form["launch_url"]
            self._reply(
                f'<body onload="f.submit()"><form id=f method=post action="{action}">{fields}'
            )
        else:
            self._reply("", 404)

    def do_POST(self):
        platform, body = self.server.platform, self.rfile.read(int(self.headers["Content-Length"]))
        form = dict(parse_qsl(body.decode()))
        if self.path == "/token":
            self._reply(json.dumps(platform.get_access_token(form)))
        elif self.path == "/placed":
            platform.placed += platform.validate_deeplinking_resp(form)
            self._reply("Placed")
        elif platform.refusals_left:
            platform.refusals_left -= 1
            self._reply("Down for repairs", 503)
        else:
            assert platform.validate_token(self.headers["Authorization"].split()[1], [SCORES])
            platform.scores.append((self.path, self.headers["Content-Type"], json.loads(body)))
            self._reply("")

    def _reply(self, text, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
