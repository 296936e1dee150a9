"""The real Amfora, in a private tmux at 80×24."""

import os
import re
import subprocess
import time

from tests.support.live import wait_for


class Amfora:
    def __init__(self, live, identity, path="/"):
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
        self._settled(lambda screen: "[1]" in screen)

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
            time.sleep(0.1)
            loading = "Loading" in screen and not re.search("Send|Follow redirect", screen)
            return screen == self.screen and not loading and wanted(screen) and screen

        return wait_for(steady)

    def _press(self, *keys):
        before = self.screen
        self._tmux("send-keys", *keys)
        return self._settled(lambda screen: screen != before)

    def open(self, label, typing=None):
        """Follow the first link on screen with this label. Gives the next screen."""
        found = re.search(rf"\[(\d+)\].*{re.escape(label)}", self.screen)
        assert found, self.screen
        screen = self._press(*(["Space", found[1], "Enter"] if found[1][1:] else [found[1]]))
        if typing is not None:
            self._press("-l", typing)
            screen = self._press("Enter", "Enter")
        return self._press("Enter") if "Follow redirect" in screen else screen

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")
