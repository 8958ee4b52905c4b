"""`aiutocuoco chat`: the conversation, typed. From a pipe into the simulated arm, time is virtual."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager

from rich.console import Console
from rich.text import Text

from robot.app.arm import open_port
from robot.app.exchanges import Response
from robot.app.listener import Heard
from robot.app.live import LiveAssistant
from robot.app.output import JsonLines
from robot.app.rehearsal import Rehearsal
from robot.app.terminal import board_rows, event_row, state_text
from robot.app.timer_file import TimerFile
from robot.app.typed import NEW_KITCHEN, TypedTo, ready, type_line
from robot.config import Config
from robot.errors import UserError
from robot.events import Event
from robot.language.interpreter import Interpreter
from robot.printable import printable_line
from robot.store.checksums import blaming_damaged_models
from robot.voice.voice import SilentVoice

_SUPERVISE_SECONDS = 0.25
_ANSWER_SECONDS = 0.25  # for the arm's status to show what a line did


class _RealTime(LiveAssistant):
    def hear(self, heard: Heard) -> Response:
        response = super().hear(heard)
        self.catch_up(None, _ANSWER_SECONDS)
        return response

    def let_pass(self, seconds: float) -> None:
        time.sleep(seconds)

    def let_the_arm_finish(self) -> None:
        self.catch_up(None)


class _Screen:
    """For a person: the events as rows, and unless a prompt shows it, the board whenever it has changed."""

    def __init__(self, at_a_prompt: bool) -> None:
        self._console, self._at_a_prompt = Console(highlight=False, soft_wrap=True), at_a_prompt
        self._board: list[tuple[str, str]] = []

    def show(self, event: Event) -> None:
        if not (self._at_a_prompt and event.name == "heard") and (row := event_row(event)):
            self._console.print(row)

    def after_line(self, assistant: TypedTo) -> None:
        shown, self._board = self._board, board_rows(assistant.board())
        for colour, text in self._board if self._board != shown and not self._at_a_prompt else ():
            self._console.print(Text(f"{'':9}| {text}", colour))


class _Json(JsonLines):
    def after_line(self, assistant: TypedTo) -> None:
        self.show(ready(assistant))
        self.close()


def run_chat(config: Config, as_json: bool) -> None:
    if sys.stdin is None or sys.stdout is None:
        raise UserError("standard input or output is closed")
    at_a_prompt = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    virtual = config.arm.port.lower() == "sim" and not sys.stdin.isatty()
    output = _Json() if as_json else _Screen(at_a_prompt)
    with ExitStack() as stack, ExitStack() as kitchen:
        port = "" if virtual else stack.enter_context(open_port(config.arm))[0]
        with blaming_damaged_models():
            interpreter = Interpreter(config)
        # Only a person's timers are worth keeping, and never in the service's file.
        timer_file = TimerFile("chat") if sys.stdin.isatty() else None

        def new_kitchen(first: bool) -> TypedTo:
            kitchen.close()
            output.show(Event("listening", 0, {"state": "attentive"}))
            if virtual:
                return Rehearsal(config, interpreter, output.show)
            return kitchen.enter_context(
                _in_real_time(config, interpreter, port, output.show, timer_file, first)
            )

        assistant, refused = new_kitchen(first=True), False
        lines = _prompted(lambda: assistant, config.dialogue.name) if at_a_prompt else _piped()
        for number, line in enumerate(stack.enter_context(closing(lines)), 1):
            if line == NEW_KITCHEN:
                assistant, line = new_kitchen(first=False), ""
            try:
                if line is None:
                    raise UserError("it is not UTF-8 text")
                type_line(assistant, line)
            except UserError as error:
                print(f"aiutocuoco: line {number}: {printable_line(error)}", file=sys.stderr)
                refused = True
            output.after_line(assistant)
        if not (virtual or sys.stdin.isatty()):
            assistant.let_the_arm_finish()
    if refused and not sys.stdin.isatty():
        sys.exit(1)


@contextmanager
def _in_real_time(
    config: Config,
    interpreter: Interpreter,
    port: str,
    emit: Callable[[Event], None],
    timer_file: TimerFile | None,
    with_kept_timers: bool,
) -> Iterator[_RealTime]:
    """The main thread is busy reading, so another supervises, and interrupts it with whatever went wrong."""
    over, errors = threading.Event(), []

    def fail(error: BaseException) -> None:
        errors.append(error)
        assistant.link.close()
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

    def supervise() -> None:
        try:
            while not over.wait(_SUPERVISE_SECONDS):
                assistant.supervise()
        except UserError as error:
            if not (errors or over.is_set()):
                fail(error)

    def interrupt(*_: object) -> None:
        raise _Failure

    signal.signal(signal.SIGUSR1, interrupt)
    assistant = _RealTime(config, interpreter, SilentVoice(), port, emit, fail, True, timer_file)
    supervisor = threading.Thread(target=supervise, name="supervisor", daemon=True)
    try:
        assistant.open()
        assistant.clock.reached(0)
        assistant.start(with_kept_timers)
        supervisor.start()
        yield assistant
    except _Failure:
        raise errors[0] from None
    finally:
        over.set()
        if supervisor.ident:
            supervisor.join()
        assistant.close()


class _Failure(BaseException):
    """Unwinds the main thread. It is no bad line, so nothing on the way may take it for one."""


def _piped() -> Generator[str | None, None, None]:
    for raw in sys.stdin.buffer:
        try:
            yield raw.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            yield None


def _prompted(current: Callable[[], TypedTo], name: str) -> Generator[str | None, None, None]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.formatted_text import FormattedText
    from prompt_toolkit.patch_stdout import patch_stdout
    from prompt_toolkit.styles import Style

    def toolbar() -> FormattedText:
        assistant = current()
        assert isinstance(assistant, LiveAssistant)
        status = assistant.status()
        rows = [(f"ansi{colour}", f"{text}\n") for colour, text in board_rows(status.board)]
        return FormattedText([*rows, ("bold", state_text(status, name))])

    print('Type what the cook says, such as "rompi due uova nella ciotola". Ctrl-D leaves.')
    style = Style.from_dict({"bottom-toolbar": "noreverse"})
    session: PromptSession[str] = PromptSession(
        "> ", bottom_toolbar=toolbar, refresh_interval=0.25, style=style
    )
    with patch_stdout(raw=True):
        while True:
            try:
                yield session.prompt().strip()
            except EOFError:
                return
