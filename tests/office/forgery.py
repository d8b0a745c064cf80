"""Code for a cell that writes to its own worker's wire, as a broken library or a hostile workbook could."""

FIND_WIRE = """\
import os, struct, sys, time
from pyforcalc.wire.cells import BLANK, TEXT
from pyforcalc.wire.envelopes import Image, pack_image
from pyforcalc.wire.grid import build_grid
from pyforcalc.wire.grid_codec import pack_split_grid
from pyforcalc.wire.messages import pack_number_reply
frame = sys._getframe()
while frame.f_code.co_name != '_serve': frame = frame.f_back
call_id = int.from_bytes(frame.f_locals['payload'][:4], 'little')
wire = os.fdopen(frame.f_locals['sink'], 'wb', closefd=False)
def send(content): wire.write(content); wire.flush()
def header(size, kind=4): return struct.pack('<4sHHQ', b'PYFC', 1, kind, size)
"""


def forged_reply(body):
    """Replies with the envelope that the expression `body` gives, past the worker's own checks."""
    return (
        f"{FIND_WIRE}forged = struct.pack('<IIQ', call_id, 0, 0) + {body}\n"
        "import pyforcalc.run.runner as runner\n"
        "honest = runner.pack_reply\n"
        "def once(*_): runner.pack_reply = honest; return header(len(forged)) + forged\n"
        "runner.pack_reply = once"
    )
