"""The recogniser to beat: Parakeet as published, in int8, with greedy decoding. It runs on our graph."""

from pathlib import Path

from benchmarks.placing import Sound
from robot.asr.parakeet.build import build
from robot.asr.parakeet.network import Network
from robot.asr.store import published_parakeet
from robot.config import Config

_PIECES_A_FRAME = 10


def plain_network(config: Config, folder: Path) -> Network:
    build(*published_parakeet(config), None, folder)
    return Network(folder)


def greedy(network: Network, samples: Sound) -> str:
    frames, (expected, state) = network.encode(samples), network.opening
    text, at, stalled = "", 0, 0
    while at < len(frames):
        piece, duration = (int(chances.argmax()) for chances in network.join(frames[at], expected))
        if piece != network.blank:
            text += network.texts[piece]
            expected, state = network.predict([piece], state)
        stalled = 0 if duration or piece == network.blank else (stalled + 1) % _PIECES_A_FRAME
        at += 0 if stalled else max(duration, 1)
    return text.strip()
