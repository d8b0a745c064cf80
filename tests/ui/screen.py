"""A private X server with a window manager, and its keyboard and mouse."""

import contextlib
import os
import re
import subprocess
import time

from harness import BUILD
from PIL import ImageGrab

WIDTH, HEIGHT = 1400, 900
# Given these by name, newer versions of xdotool hold Alt or Shift down too.
KEY_CODES = {**{f"F{number}": 66 + number for number in range(1, 11)}, "KP_Add": 86, "KP_Subtract": 82}


def has_hue(colours, strongest):
    return any(all(colour[strongest] > colour[other] + 45 for other in {0, 1, 2} - {strongest}) for colour in colours)


class Screen:
    def __init__(self, home):
        reader, writer = os.pipe()
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        server = [
            "Xvfb",
            "-displayfd",
            str(writer),
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-r",  # on a busy machine a key can stay down for long enough to repeat
        ]
        self._processes = [subprocess.Popen(server, pass_fds=[writer], **quiet)]
        os.close(writer)
        with os.fdopen(reader) as numbers:
            number = numbers.readline().strip()
        assert number, "Xvfb didn't start"
        self._last_click = None
        self.await_office = lambda: None  # called after each key, text, click and drag
        self.display = f":{number}"
        self._env = {"PATH": os.environ["PATH"], "DISPLAY": self.display, "HOME": str(home), "LANG": "C.UTF-8"}
        self._processes.append(subprocess.Popen(["openbox", "--sm-disable"], env=self._env, **quiet))

    def stop(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait()

    def xdotool(self, *words, check=True):
        if words[0] == "key":
            words = ["+".join(str(KEY_CODES.get(key, key)) for key in str(word).split("+")) for word in words]
        done = subprocess.run(["xdotool", *map(str, words)], env=self._env, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def _send(self, *words):
        self.xdotool(*words)
        self.await_office()

    def press(self, *keys):
        """Keys by their X names: "F2", "Return", "ctrl+alt+shift+p"."""
        for key in keys:
            self._send("key", key)

    def type(self, text):
        # Calc selects all in a field for cells a moment after Tab has entered it, and so would lose the first letters.
        for field in re.findall(r"[^\t]*\t|[^\t]+", text):
            self._send("type", "--", field.replace("\n", "\r"))  # a line feed would be another key than Return

    @contextlib.contextmanager
    def dead_keys(self):
        """xdotool makes up a key that the layout lacks, but for too short a time for a busy office to look it up."""
        subprocess.run(["setxkbmap", "us", "intl"], env=self._env, check=True)
        try:
            yield
        finally:
            subprocess.run(["setxkbmap", "us", "basic"], env=self._env, check=True)

    def click(self, point, button=1, times=1):
        if point == self._last_click:
            time.sleep(0.6)  # or the two would be a double click
        self._last_click = point
        self._send("mousemove", *point, "click", "--repeat", times, "--delay", 40, button)

    def drag(self, start, end):
        middle = [(one + other) // 2 for one, other in zip(start, end)]
        pause = ["sleep", 0.1]  # or the toolkit merges the moves
        moves = ["mousemove", *middle, *pause, "mousemove", *end, *pause]
        self._send("mousemove", *start, "mousedown", 1, *pause, *moves, "mouseup", 1)

    def title(self):
        """Of the window that has the keyboard."""
        return self.xdotool("getactivewindow", "getwindowname", check=False)

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display)

    def colours_in(self, box):
        """The most used first."""
        return [colour for _, colour in sorted(self.picture().crop(box).getcolors(1 << 24), reverse=True)]

    def save_picture(self, name):
        """Into build/screens."""
        (BUILD / "screens").mkdir(exist_ok=True)
        self.picture().save(BUILD / "screens" / f"{name}.png")
