"""Framing: a zero, COBS of the message and its CRC-32, a zero."""

import zlib

from cobs import cobs  # type: ignore[import-untyped, unused-ignore]

from .codes import MAX_MESSAGE_BYTES

_CRC_BYTES = 4
_MAX_STUFFED_BYTES = MAX_MESSAGE_BYTES + _CRC_BYTES + 1


def _crc(message: bytes) -> bytes:
    return zlib.crc32(message).to_bytes(_CRC_BYTES, "little")


def encode_frame(message: bytes) -> bytes:
    # The leading zero ends whatever noise or cut frame came before, so this one survives it.
    return b"\0" + bytes(cobs.encode(message + _crc(message))) + b"\0"


class FrameDecoder:
    """Takes bytes in any pieces and gives back the intact messages, in bounded memory."""

    def __init__(self) -> None:
        self.bad_frames = 0
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes]:
        *frames, partial = (self._partial + data).split(b"\0")
        self._partial = partial[: _MAX_STUFFED_BYTES + 1]  # one byte too many is enough to reject it
        messages = [_unstuff(frame) for frame in frames if frame]
        self.bad_frames += messages.count(b"")
        return [message for message in messages if message]


def _unstuff(frame: bytes) -> bytes:
    if len(frame) > _MAX_STUFFED_BYTES:
        return b""
    try:
        plain = bytes(cobs.decode(frame))
    except cobs.DecodeError:
        return b""
    message = plain[:-_CRC_BYTES]
    return message if plain[-_CRC_BYTES:] == _crc(message) else b""
