"""Stands in for ssh: `remote_shell.py SOCKET WORD...` has a server run the words, joined, in a shell.

Only standard input and output cross. The remote Python is no descendant of the office, so only the stream can end it.
"""

import os
import socket
import sys
import threading


def copy(read, write):
    while chunk := read(1 << 16):
        write(chunk)
    os._exit(255)


def show(chunk):
    sys.stdout.buffer.write(chunk)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(sys.argv[1])
    connection.sendall(" ".join(sys.argv[2:]).encode() + b"\n")
    threading.Thread(target=copy, args=(lambda size: os.read(0, size), connection.sendall), daemon=True).start()
    copy(connection.recv, show)
