"""Everything that the assistant says. It speaks of itself in the first person, which is never an order."""

import re
from collections.abc import Mapping, Sequence

from firmware_bridge import Cause, Result
from robot.dialogue.nouns import definite
from robot.italian.amounts import Amount
from robot.language.commands import MIXTURE, Command, LeftOut, Phrase

NOT_UNDERSTOOD = "Non ho capito."
MISSED = "Scusa, mi è sfuggito qualcosa."
DROPPED = "Allora niente."
OVERLAPPED = "Stavo parlando."
AGAIN_AFTER_OVERLAP = "Stavo parlando. Come dici?"
PAUSED = "In pausa."
PAUSED_WITH_HEAT = "In pausa. Il calore resta acceso."
NOTHING_TO_RESUME = "Non ho niente in sospeso."
NOTHING_TO_REPEAT = "Non ho niente da rifare."
STILL_WORKING = "Sto lavorando."
HALF_DONE = "Avevo già cominciato."
SKIPPING_THE_REST = "Tralascio il resto."
TOO_LONG_FOR_THE_ARM = "Il braccio non può ricevere quest'ordine."
DEAF = "Non sento più il microfono. Tengo il braccio immobile."
HEARING_AGAIN = "Ora ti sento."
LINK_DOWN = "Ho perso il collegamento col braccio. Si spegne tutto."
LINK_UP = "Il braccio è collegato."
RESTARTED = "Il braccio è ripartito da zero. È tutto spento."
WIRED_STOP = "Pulsante di emergenza premuto. È tutto spento."
WIRED_STOP_RELEASED = "Emergenza finita."
HEAT_TIMED_OUT = "Ho spento: era acceso da troppo tempo."

LEFT_OUT = {
    "condition": "Non so capire quando è il momento: dimmelo tu.",
    "unsupported": "Questo non lo so fare.",
    "too_long": "La frase è troppo lunga.",
}
DOUBTS = {
    "quantity": "La dose è insolita.",
    "temperature": "La temperatura è insolita.",
    "duration": "Il tempo è insolito.",
}
REFUSALS = {
    Cause.HELD: "Non mi muovo finché non sento bene.",
    Cause.WIRED_STOP: "Non posso: il pulsante di emergenza è premuto.",
    Cause.QUEUE_FULL: "Ho troppe cose in coda.",
}
NOT_CONNECTED = "Non posso: il braccio è scollegato."
_FAILURES = {
    Result.UNSUPPORTED: "il braccio non lo sa fare",
    Result.BUSY: "il braccio è occupato",
    Result.WIRED_STOP: "c'è un'emergenza",
    Result.UNKNOWN_THING: "il braccio non sa dov'è",
    Result.OUT_OF_RANGE: "è fuori dai limiti del braccio",
    Result.CANNOT_MEASURE: "il braccio non sa dosare così",
    Result.HEAT_IS_OFF: "non è acceso",
    Result.NO_TIMER_FREE: "ho finito i timer",
}

# The stop spotter listens while the assistant speaks, so "aspetto" and the like are never said.
_STOP_WORD = re.compile(
    r"\b(stop|alt|basta|(con)?ferm[aeio](ti|te|tevi)?|annulla|aspett[aeio]|smetti\w*)\b ?", re.IGNORECASE
)
_INFINITIVES = {"aspettare": "attendere", "grattare": "grattugiare"}
_FIRST_PERSON = {"togliere": "tolgo", "spegnere": "spengo", "cuocere": "cuocio", "alzare": "aumento"}
TAKING_ACTIONS = ("prendere", "togliere", "separare")
_ONTO = re.compile(r"fuoco|fiamm|gas\b|fornell|piastr|taglier|tavol|spianatoi|vassoi|griglia|piano")
_BARE_MANNER = re.compile(
    r"\w+mente\b|ben\w*\b|piano|forte|fin[eio]\b|finché|senza|sottil|spesso|veloc|adagio|a |con "
)
_ASKING_FOR = {
    "place": "Dove",
    "tool": "Con che cosa",
    "temperature": "A quanti gradi",
    "duration": "Per quanto tempo",
}
_FRACTIONS = {0.25: "un quarto di", 0.75: "tre quarti di"}


def without_stop_words(sentence: str) -> str:
    """The cook's own words may hold one: "a neve ferma"."""
    return _STOP_WORD.sub("", sentence.replace("quanto basta", "a piacere"))


def listing(items: Sequence[str], last: str = "e") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _sentence(text: str, mark: str = ".") -> str:
    return text[0].upper() + text[1:] + mark


def _infinitive(action: str) -> str:
    return _INFINITIVES.get(action, action)


def _verb(action: str) -> str:
    return _FIRST_PERSON.get(action) or _infinitive(action)[:-3] + "o"


def _names(phrase: Phrase) -> list[str]:
    return ["composto" if name == MIXTURE else name for name in phrase.names]


def _things(phrase: Phrase | None, preposition: str = "") -> str:
    return listing([definite(name, preposition) for name in _names(phrase)]) if phrase else ""


def _one(noun: str) -> str:
    indefinite = {"la": "una ", "lo": "uno ", "le": "delle "}.get(definite(noun).split()[0], "un ")
    return indefinite + noun


def _counted(value: float, noun: str) -> str:
    if value == 1:
        return _one(noun)
    if value == 0.5:
        return f"{'mezza' if noun.split()[0].endswith('a') else 'mezzo'} {noun}"
    return f"{_FRACTIONS.get(value) or f'{value:.10g}'.replace('.', ',')} {noun}"


def _dose(quantity: Amount, food: str) -> str:
    value, unit = quantity.value, quantity.unit
    if unit == "q.b.":
        return f"{food} a piacere"
    if value is None:
        return (
            f"{unit if ' ' in unit or unit.endswith(('i', 'e')) and unit != 'noce' else _one(unit)} di {food}"
        )
    if unit in ("g", "ml"):
        large = value >= 1000 and value % 500 == 0
        stem = {"g": ("gramm", "chil"), "ml": ("millilitr", "litr")}[unit][large]
        value = value / 1000 if large else value
        unit = stem + ("o" if value <= 1 else "i")
    return f"{_counted(value, unit)} di {food}" if unit else _counted(value, food)


def _time(duration: Amount) -> str:
    if duration.value is None:
        return duration.unit
    hours, seconds = divmod(round(duration.value), 3600)
    counts = (
        (hours, "un'ora", "ore"),
        (seconds // 60, "un minuto", "minuti"),
        (seconds % 60, "un secondo", "secondi"),
    )
    return listing([one if n == 1 else f"{n} {many}" for n, one, many in counts if n]) or "0 secondi"


def _place(command: Command) -> str:
    if command.place is None:
        return ""
    onto = command.action in ("grattare", "stendere") or _ONTO.match(command.place.names[0])
    return _things(command.place, "da" if command.action in TAKING_ACTIONS else "su" if onto else "in")


def _manner(manner: str) -> str:
    if _BARE_MANNER.match(manner):
        return manner
    return f"{'al' if re.match('minimo|massimo|vapore|dente', manner) else 'a'} {manner}"


def _object(command: Command) -> str:
    if command.object and command.quantity and str(command.quantity):
        return _dose(command.quantity, listing(_names(command.object)))
    if command.property:
        return f"{_things(command.property)} {_things(command.object, 'di')}".strip()
    return _things(command.object)


def describe(command: Command) -> str:
    """In full: "aggiungo 30 grammi di latte nella ciotola"."""
    duration = _time(command.duration) if command.duration else ""
    if command.action == "aspettare":
        parts = [f"lascio riposare {_object(command)}" if command.object else "attendo"]
    else:
        parts = [_verb(command.action), _object(command)]
    parts += [_place(command), _things(command.tool, "con")]
    parts += map(_manner, command.manner.names if command.manner else ())
    parts += [f"a {command.temperature}" if command.temperature else "", duration and f"per {duration}"]
    return " ".join(filter(None, parts))


def read_back(commands: Sequence[Command], mark: str = "?") -> str:
    return _sentence(", poi ".join(map(describe, commands)), mark)


def acknowledge(commands: Sequence[Command], queued: bool) -> str:
    """About a second long, so that the next order seldom overlaps it."""
    verbs = list(dict.fromkeys(_verb(command.action) for command in commands))
    text = listing(verbs[:3])
    if len(commands) == 1:
        thing = commands[0].object
        if commands[0].action == "aspettare" and commands[0].duration:
            text += f" {_time(commands[0].duration)}"
        elif thing and len(thing.names) == 1 and len(thing.names[0].split()) <= 2:
            text += f" {_things(thing)}"
    return _sentence(f"poi {text}" if queued else text)


def leaving_out(part: LeftOut) -> str:
    words = " ".join(part.words.split()[:8])
    reason = {"condition": "Non so attendere una condizione. ", "unsupported": "Non so fare tutto. "}
    return f"{reason.get(part.reason, '')}Tralascio: {words}."


def ask_for(command: Command, slot: str, several: bool) -> str:
    """With several commands in the utterance, it also says which is meant."""
    if slot == "object":
        return f"Che cosa {_verb(command.action)}?"
    question = _ASKING_FOR[slot]
    return (
        f"{question} {_verb(command.action)} {_things(command.object)}".strip() + "?"
        if several
        else f"{question}?"
    )


def ask_which(name: str, options: Sequence[str]) -> str:
    if not options:
        return f"Non conosco {definite(name)}. Che cosa intendi?"
    return f"Intendi {listing([definite(option) for option in options[:4]], 'o')}?"


def _task(command: Command) -> str:
    thing = "" if command.action == "aspettare" else _things(command.object)
    return f"{_infinitive(command.action)} {thing}".strip()


def _to(task: str) -> str:
    return f"{'ad' if task.startswith('a') else 'a'} {task}"


def cannot(action: str) -> str:
    return f"Questo braccio non sa {_infinitive(action)}."


def failed(command: Command, reason: Result) -> str:
    return f"Non riesco {_to(_task(command))}: {_FAILURES.get(reason, 'il braccio ha un guasto')}."


def unknown_outcome(command: Command) -> str:
    return f"Non so se ho finito di {_task(command)}."


def given_up(*commands: Command) -> str:
    return f"Rinuncio {_to(listing([_task(command) for command in commands]))}."


def timer_rang(command: Command) -> str:
    return f"Tempo scaduto {_things(command.object, 'per')}".strip() + "."


def unknown_contents(appliance: str) -> str:
    return f"Non so che cosa c'è {definite(appliance, 'in')}."


def contents(vessel: str, inside: Mapping[str, bool]) -> str:
    foods, maybe = ([food for food in inside if inside[food] is sure] for sure in (True, False))
    where = definite(vessel, "in")
    if not foods and not maybe:
        return _sentence(f"{where} non ho messo niente")
    parts = [listing(foods), f"forse {listing(maybe)}" if maybe else ""]
    return _sentence(f"{where} ho messo {', e '.join(filter(None, parts))}")
