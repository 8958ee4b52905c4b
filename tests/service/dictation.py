"""`python -m tests.service.dictation FILE run ...`

The real program, but that each utterance is recognised as the next line of the file.
"""

import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

from robot.asr import store
from robot.asr.transcriber import Transcriber
from robot.cli import main
from robot.language.transcript import Transcript

lines = iter(Path(sys.argv.pop(1)).read_text("utf-8").splitlines())
construct = Transcriber.__init__


def dictating(self, recogniser, config, on_recognised, *others):
    def recognised(result):
        on_recognised(replace(result, transcript=Transcript.typed(next(lines)), late=False))

    construct(self, recogniser, config, recognised, *others)


store.open_recogniser = lambda _: Mock(transcribe=lambda *_: Transcript.typed(""))
Transcriber.__init__ = dictating
main()
