"""The real Amfora, in a private tmux at 80×24."""

import os
import re
import subprocess
import time

from tests.support.live import wait_for


class Amfora:
    def __init__(self, live, identity, path="/"):
        self._origin = live.origin
        self._home = live.folder / "amfora"
        config = self._home / ".config/amfora/config.toml"
        config.parent.mkdir(parents=True)
        config.write_text(f"""
[a-general]
home = "{live.origin}{path}"
search = "{live.origin}/"
http = "off"
[auth.certs]
"localhost:{live.port}" = "{identity.certfile}"
[auth.keys]
"localhost:{live.port}" = "{identity.keyfile}"
[subscriptions]
update_interval = 0
""")
        self._tmux("new-session", "-d", "-x80", "-y24", f"amfora {live.origin}{path}")
        try:
            self._settled(lambda screen: "[1]" in screen)
        except BaseException:
            self.__exit__()
            raise

    def _tmux(self, *arguments):
        return subprocess.run(
            ["tmux", "-u", "-L", f"farkle-test-{os.getpid()}", *arguments],
            env={"HOME": str(self._home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    def _settled(self, wanted):
        def steady():
            screen = self.screen
            time.sleep(0.05)
            return screen == self.screen and wanted(screen) and screen

        try:
            return wait_for(steady)
        except AssertionError:
            raise AssertionError(self.screen) from None

    def _press(self, *keys, until):
        self._tmux("send-keys", *keys)
        return self._settled(until)

    def _arrival(self):
        """The bottom line shows a page's URL once it has loaded."""
        before = self.screen

        def arrived(screen):
            *page, bar = screen.splitlines()
            moved = "gemini://" in bar and not before.endswith(f"{bar}\n")
            return moved and page != before.splitlines()[:-1]

        return arrived

    def open(self, label, typing=None):
        """Follow the first link on screen with this label. Gives the next screen."""
        found, arrived = re.search(rf"\[(\d)\].*{re.escape(label)}", self.screen), self._arrival()
        assert found, self.screen
        if typing is not None:
            self._press(found[1], until=lambda screen: "Send" in screen)
            self._press("-l", typing, until=lambda screen: typing in screen)
            return self._press("Enter", "Enter", until=arrived)
        screen = self._press(found[1], until=lambda now: arrived(now) or "Follow redirect" in now)
        return self._press("Enter", until=arrived) if "Follow redirect" in screen else screen

    def go(self, path):
        url, arrived = self._origin + path, self._arrival()
        self._press("Space", until=lambda screen: "URL" in screen.splitlines()[-1])
        self._press("-l", url, until=lambda screen: screen.rstrip().endswith(url))
        return self._press("Enter", until=arrived)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")
