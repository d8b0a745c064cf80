"""A user's running office with an assistant attached, so that a test sees both sides."""

import subprocess

from chat_support import Client
from harness import Office


class Desk:
    def __init__(self, profile, user):
        self.office = Office(profile)
        self.user = user
        user.env["UserInstallation"] = (self.office.home / "profile").as_uri()
        self.store = self.office.home / "profile/user/pyforcalc/trust.json"
        self._clients = []

    def assistant(self, *arguments):
        self.office.set("Chat/Enabled", True)
        self._clients.append(Client(self.user, *arguments))
        return self._clients[-1]

    def trust(self, path):
        subprocess.run([self.user.command, "trust", "add", path], env=self.user.env, check=True)

    def clear(self):
        while self._clients:
            self._clients.pop().close()
        self.office.reset()
        self.store.unlink(missing_ok=True)
