"""What the log and the recorder may keep: the words of what was carried out, or said with the name.

Talk is sometimes taken for an order, so no reading of an utterance makes its words fit to keep. All else is
kept as a kind.
"""

from robot.app.exchanges import Exchange
from robot.events import Event
from robot.language.commands import Command, Phrase

# Any other text is left out, so that a new event cannot leak. A `command` was handed to the arm.
_LASTING_TEXTS = frozenset({"command", "heater", "kind", "name", "reason", "state", "status"})
_PASSED_OVER = frozenset({"asleep", "no name", "talk", "own voice"})


def loggable(event: Event) -> Event:
    kept = {k: v for k, v in event.details.items() if k in _LASTING_TEXTS or isinstance(v, int | float)}
    return Event(event.name, event.time_s, kept)


def log_fields(exchange: Exchange) -> dict[str, str] | None:
    """None for talk that changed nothing: even its times would tell who is at home."""
    reasons, said = exchange.details("ignored", "reason"), exchange.details("said", "text")
    passed_over = exchange.text is None or _PASSED_OVER.intersection(reasons)
    if exchange.private and passed_over and not (exchange.sent or said):
        return None
    own_reading = _has_own_reading(exchange)
    # With a question open, it may say again, or give up, what it had read back.
    if not own_reading or exchange.during_question:
        said = ["question" if text.endswith("?") else "statement" for text in said]
    return {
        "heard": "" if exchange.private else exchange.text or "",
        "decided": str(exchange.understanding).replace("\t", " ") if own_reading else _kind(exchange),
        "ignored": ", ".join(reasons),
        "said": " ".join(said),
    }


class Consent:
    """Tells which utterances may be recorded. One that was asked about waits in memory for the answer."""

    def __init__(self) -> None:
        self._asked_about: Exchange | None = None

    def recordable(self, exchange: Exchange) -> list[Exchange]:
        commands = _commands(exchange)
        is_reply = exchange.during_question and not any(command.verb for command in commands)
        earlier = self._asked_about if is_reply else None
        confirmed = [earlier] if earlier and _was_sent(earlier, exchange) else []
        may_keep = _has_own_reading(exchange)
        if exchange.commands_sent or not is_reply:
            self._asked_about = exchange if commands and not may_keep else None
        return [*confirmed, exchange] if may_keep else confirmed


def _commands(exchange: Exchange) -> tuple[Command, ...]:
    return exchange.understanding.accepted.commands if exchange.understanding else ()


def _has_own_reading(exchange: Exchange) -> bool:
    """What is implied may come from earlier talk, and is kept only once it is carried out."""
    values = [value for command in _commands(exchange) for _, value in command.arguments()]
    borrows = any(isinstance(value, Phrase) and value.implied for value in values)
    return not exchange.private and bool(exchange.commands_sent or not borrows)


def _kind(exchange: Exchange) -> str:
    heard = exchange.understanding
    if not (heard and heard.accepted.commands):
        return heard.notation if heard else "-"  # a control, such as `stop`, or nothing
    return "? order" if heard.verdict == "ask" else "order"


def _was_sent(order: Exchange, reply: Exchange) -> bool:
    """As it was said, but for the gaps that were filled."""
    return all(
        any(_settled(said) <= _settled(sent) for sent in reply.commands_sent) for said in _commands(order)
    )


def _settled(command: Command) -> set[object]:
    """The "qualche minuto" that is asked about is a gap too."""
    filled = [(slot, v) for slot, v in command.arguments() if isinstance(v, Phrase) or v.value is not None]
    return {command.action, *filled}
