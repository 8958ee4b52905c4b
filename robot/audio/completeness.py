"""Whether a recording is all there. libsndfile reads what is left of one, without an error."""

import re
from pathlib import Path
from typing import BinaryIO

import soundfile

BLOCK_SAMPLES = 8192
_EMPTY = "is empty: it holds no audio"
_BROKEN_OFF = "is truncated or unfinished: its end cannot be read"
# A recorder that writes to a pipe cannot go back to put the length in the header.
_UNKNOWN_WAV_BYTES, _UNKNOWN_FRAMES = 0x7F00_0000, 2**63 - 1
_MP3_SLACK_BYTES = 2048  # A last frame and a closing tag.
_MAX_OGG_PAGE_BYTES = 65_536


class Sequential(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after every read, which fails at the end of a file that does not state its length."""

    def seekable(self) -> bool:
        return False


def fault(file: soundfile.SoundFile, path: Path) -> str | None:
    """What is wrong, in words that follow the file's name. `file` is left at its start."""
    sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE)
    if sizes and int(sizes[2]) < int(sizes[1]) < _UNKNOWN_WAV_BYTES:
        return f"is truncated: it holds {sizes[2]} of {sizes[1]} bytes of audio"
    if file.format == "OGG" and _last_page_is_cut(path):
        return _BROKEN_OFF
    if file.frames == 0:
        return _EMPTY
    try:
        if file.format == "MP3" or file.frames == _UNKNOWN_FRAMES:
            return _fault_in_decoding(path)
        file.seek(file.frames - 1)
        file.read(1)
        file.seek(0)
    except soundfile.LibsndfileError:
        return _BROKEN_OFF
    return None


def _last_page_is_cut(ogg: Path) -> bool:
    """The flag for the last page would not do: some recorders never set it."""
    with ogg.open("rb") as raw:
        raw.seek(max(0, ogg.stat().st_size - _MAX_OGG_PAGE_BYTES))
        page = raw.read().rpartition(b"OggS")[2]
    # After 22 bytes of header: the number of segments, a byte for the size of each, and the segments.
    count = page[22] if len(page) > 22 else 0
    return len(page) < 23 + count + sum(page[23 : 23 + count])


def _fault_in_decoding(path: Path) -> str | None:
    with path.open("rb") as raw, Sequential(raw) as file:
        decoded = sum(iter(lambda: len(file.read(BLOCK_SAMPLES, dtype="int16")), 0))
        unread_bytes = path.stat().st_size - raw.tell()
        if file.format == "MP3":
            if _states_its_length(raw):
                return _BROKEN_OFF if decoded < file.frames else None
            # libsndfile guesses the length from the first frame's bit rate, and stops there.
            if decoded == file.frames and unread_bytes > _MP3_SLACK_BYTES:
                return "does not state its length, so its end cannot be read: convert it to WAV or FLAC"
    return None if decoded else _EMPTY


def _states_its_length(mp3: BinaryIO) -> bool:
    """An encoder notes it in the first frame, which follows any ID3 tag."""
    mp3.seek(0)
    head = mp3.read(10)
    tag_bytes = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
    mp3.seek(tag_bytes if head.startswith(b"ID3") else 0)
    return bool(re.search(b"Xing|Info", mp3.read(48)))
