"""WAV files with the chunks and the wrong sizes that recorders write."""

import struct

from support.sounds import recording

RATE = 8000


def chunk(name, content, *, pad=True):
    """Return a RIFF chunk. Some recorders leave out the byte that pads one of odd size."""
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2 if pad else 0)


def wav(path, before=b"", after=b"", *, stated=None, seconds=1.0, samples=None):
    """Write 16-bit audio between some chunks, with a size of ``stated`` bytes if that is given."""
    if samples is None:
        samples = (recording([], seconds, RATE) * 2**15).astype("<i2").tobytes()
    description = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE, 2 * RATE, 2, 16))
    size = struct.pack("<I", len(samples) if stated is None else stated)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        chunk(b"RIFF", b"WAVE" + description + before + b"data" + size + samples + after, pad=False)
    )
    return path


def wamd(time, serial="S4A07777", slowed=1):
    """Return a Song Meter's chunk."""
    fields = {0: b"\1\0", 1: b"SM4", 2: serial.encode(), 4: b"FEN", 5: time.encode(), 15: bytes([slowed, 0])}
    return chunk(b"wamd", b"".join(struct.pack("<HI", key, len(each)) + each for key, each in fields.items()))


def bext(time, originator="ZOOM F3"):
    """Return a Broadcast WAV's chunk, for a date and a time with nothing between them."""
    return chunk(
        b"bext", (bytes(256) + originator.encode().ljust(64, b"\0") + time.encode()).ljust(602, b"\0")
    )


def guano(time, *, pad=True):
    """Return a GUANO chunk that ends in the serial number, with no line end."""
    return chunk(b"guan", f"GUANO|Version: 1.0\nTimestamp: {time}\nSerial: 1234".encode(), pad=pad)


def comment(text):
    """Return the chunk that holds an AudioMoth's comment."""
    return chunk(b"LIST", b"INFO" + chunk(b"ICMT", text.encode() + b"\0"))
