"""A stand-in on loopback for an OpenID Connect issuer, GitHub and ORCID. It signs in whoever a test names."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET, CODE = "the-client", "the-secret", "the-code"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        if url.path == "/authorize":
            query = dict(parse_qsl(url.query))
            self.send_response(302)
            self.send_header(
                "Location", f"{query['redirect_uri']}?{urlencode({'code': CODE, 'state': query['state']})}"
            )
            self.end_headers()
        else:
            self.answer(server.documents()[url.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if (form.get("client_secret"), form["code"]) != (SECRET, CODE):
            return self.answer({"error": "invalid_grant"}, 400)
        server = self.server
        claims = {"iss": server.url, "aud": server.audience, "sub": server.person, "exp": time.time() + 60}
        token = jwt.encode(claims, "a key of which nothing depends: the token comes straight from its issuer")
        return self.answer({"access_token": "access", "id_token": token, "orcid": server.person})

    def answer(self, document, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *arguments):
        pass


class IdentityProvider(ThreadingHTTPServer):
    person, address, is_verified, audience = "1001", "tovi@example.org", True, CLIENT

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    @property
    def variables(self):
        return {"NERBOARD_OIDC_ISSUER": self.url, "NERBOARD_OIDC_ID": CLIENT, "NERBOARD_OIDC_SECRET": SECRET}

    def documents(self):
        endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
        endpoints |= {"userinfo_endpoint": "userinfo", "jwks_uri": "keys"}
        return {
            "/.well-known/openid-configuration": {"issuer": self.url}
            | {name: f"{self.url}/{path}" for name, path in endpoints.items()},
            "/userinfo": {
                "sub": self.person,
                "preferred_username": "tovi",
                "email": self.address,
                "email_verified": self.is_verified,
            },
            "/github/user": {"id": int(self.person), "login": "tovi", "email": self.address},
            "/github/emails": [{"email": self.address, "primary": True, "verified": self.is_verified}],
            f"/orcid/{self.person}": {
                "orcid-identifier": {"path": self.person},
                "person": {"emails": {"email": [{"email": self.address}] if self.address else []}},
            },
        }


@contextmanager
def identity_provider():
    with IdentityProvider(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
