"""Gives the LTI library our platforms, our key and a place for its nonces."""

import time
from typing import Any

import requests
from jwcrypto.jwk import JWK
from pylti1p3.deployment import Deployment
from pylti1p3.registration import Registration
from pylti1p3.session import SessionService
from pylti1p3.tool_config import ToolConfAbstract

from autograder.gradebook.models import Knock, Platform, Secret
from autograder.web.guards import digest_of

_NONCE_SECONDS = 600


class Tool(ToolConfAbstract[Any]):
    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    def check_iss_has_many_clients(self, iss: str) -> bool:
        return True

    def find_registration_by_params(self, iss: str, client_id: str, *_: Any, **__: Any) -> Any:
        # A login need not name the client.
        found = Platform.objects.filter(
            issuer=iss, **({"client_id": client_id} if client_id else {})
        )
        return registration_of(found[0]) if len(found) == 1 else None

    def find_registration_by_issuer(self, iss: str, *_: Any, **__: Any) -> Any:
        return self.find_registration_by_params(iss, "")

    def find_deployment(self, iss: str, deployment_id: str) -> Any:
        return self.find_deployment_by_params(iss, deployment_id)

    def find_deployment_by_params(self, iss: str, deployment_id: str, *_: Any, **__: Any) -> Any:
        """Any will do, since each course of each deployment must be allowed by itself."""
        return Deployment().set_deployment_id(deployment_id)


class Nonces(SessionService):
    """Kept on the server, since a browser may refuse cookies to a frame."""

    def __init__(self) -> None:
        pass

    def save_nonce(self, nonce: str) -> None:
        Knock.objects.create(key=digest_of(nonce), time=time.time())

    def check_nonce(self, nonce: str) -> bool:
        """Each is good for one launch."""
        fresh = Knock.objects.filter(key=digest_of(nonce), time__gt=time.time() - _NONCE_SECONDS)
        return bool(fresh.delete()[0])

    def check_state_is_valid(self, state: str, id_token_hash: str) -> bool:
        return True  # `launch` compares it with the cookie, before it signs anyone in

    def _set_value(self, key: str, value: object) -> None:
        """Nothing else of a launch is kept."""


class Patient(requests.Session):
    """The library would wait for ever on a platform that does not answer."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        options["timeout"] = 10
        return super().send(request, **options)


def registration_of(platform: Platform) -> Registration:
    key = our_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.auth_url)
        .set_auth_token_url(platform.token_url)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(key["private"])
        .set_tool_public_key(key["public"])
    )


def our_key() -> dict[str, str]:
    if not (kept := Secret.objects.filter(name="lti").first()):
        key = JWK.generate(kty="RSA", size=2048)
        pair = key.export_to_pem(True, None).decode() + "|" + key.export_to_pem().decode()
        kept = Secret.objects.get_or_create(name="lti", defaults={"value": pair})[0]
    return dict(zip(("private", "public"), kept.value.split("|"), strict=True))
