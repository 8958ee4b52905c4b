"""The assistant's set sentences. It speaks of itself in the first person, which is never an order."""

from collections.abc import Mapping, Sequence

from firmware_bridge import Cause, Result
from robot.italian.nouns import definite
from robot.italian.speaking import listing
from robot.kitchen.trouble import Impossible, Trouble
from robot.language.meaning import Unused

NOT_UNDERSTOOD = "Non ho capito."
TOO_LONG = "La frase è troppo lunga. Dimmela un pezzo alla volta."
MISSED = "Scusa, mi è sfuggito qualcosa."
DROPPED = "Allora niente."
CALL_ME = "Se dici a me, chiamami per nome."
WELCOME = "Prego."
OVERLAPPED = "Stavo parlando."
AGAIN_AFTER_OVERLAP = "Stavo parlando. Come dici?"
PAUSED = "In pausa."
PLANS_SUSPENDED = "Sospendo anche quello che era in programma."
HEAT_STAYS = "Il calore resta acceso."
SOMETHING_SUSPENDED = "Ho qualcosa in sospeso."
NOTHING_TO_RESUME = "Non ho niente in sospeso."
NOTHING_TO_REPEAT = "Non ho niente da rifare."
NOTHING_SAID = "Non ho detto niente."
NOTHING_HELD = "Non ho niente in attesa."
NOTHING_PLANNED = "Non l'avevo in programma."
NOTHING_TO_DO = "Non sto facendo niente."
NOTHING_LIT = "È tutto spento."
NO_TIMERS = "Non c'è nessun timer."
NO_LENGTH = "Ridimmelo con i minuti."
STILL_WORKING = "Sto lavorando."
HALF_DONE = "Avevo già cominciato."
ALREADY_DONE = "L'ho già fatto."
CANNOT_UNDO = "L'ho già fatto, e non posso tornare indietro."
SKIPPING_THE_REST = "Tralascio il resto."
TELL_ME_WHEN = "Dimmelo tu, quando è il momento."
DEAF = "Non sento più il microfono. Tengo il braccio immobile."
HEARING_AGAIN = "Ora ti sento."
LINK_DOWN = "Ho perso il collegamento col braccio. Si spegne tutto."
LINK_UP = "Il braccio è collegato."
ARM_RESTARTED = "Il braccio è ripartito da zero. È tutto spento."
RESTARTED = "Sono ripartito da zero."
HEAT_WAS_CUT = "Il calore si è spento."
WIRED_STOP = "Pulsante di emergenza premuto. È tutto spento."
WIRED_STOP_RELEASED = "Emergenza finita."

UNUSED = {
    "condition": "Non so capire quando è il momento: dimmelo tu.",
    "unsupported": "Questo non lo so fare.",
    "too_long": TOO_LONG,
}
DOUBTS = {
    "quantity": "La dose è insolita.",
    "temperature": "La temperatura è insolita.",
    "duration": "Il tempo è insolito.",
}
REFUSALS: dict[Trouble | Cause, str] = {
    Cause.HELD: "Non mi muovo finché non sento bene.",
    Cause.WIRED_STOP: "Non posso: il pulsante di emergenza è premuto.",
    Cause.LINK_DOWN: "Non posso: il braccio è scollegato.",
    "full": "Ho troppe cose in programma.",
    "cannot": "Questo braccio non sa {name}.",
    "too long for the arm": "Il braccio non può ricevere quest'ordine.",
    "no such heater": "Non comando {the_name}.",
    "no burner free": "Non ho un fuoco libero.",
    "not lit": "Non è acceso.",
    "no thermostat": "Lì non posso regolare i gradi.",
    "too hot": "Non posso arrivare a quella temperatura.",
    "too long on the heat": "Non posso tenere acceso così a lungo.",
    "bad time": "Non posso contare questo tempo.",
    "no time running": "Non c'è un tempo in corso a cui legarlo.",
}
FAILURES = {
    Result.UNSUPPORTED: "il braccio non lo sa fare",
    Result.STOPPED: "sono in pausa",
    Result.BUSY: "il braccio è occupato",
    Result.WIRED_STOP: "c'è un'emergenza",
    Result.UNKNOWN_THING: "il braccio non sa dov'è",
    Result.OUT_OF_RANGE: "è fuori dai limiti del braccio",
    Result.CANNOT_MEASURE: "il braccio non sa dosare così",
    Result.HEAT_IS_OFF: "non è acceso",
}
FAULT = "il braccio ha un guasto"


def sentence(text: str, mark: str = ".") -> str:
    return text[:1].upper() + text[1:] + mark


def refusal(impossible: Impossible) -> str:
    name = impossible.name
    return REFUSALS[impossible.trouble].format(name=name, the_name=name and definite(name))


def leaving_out(part: Unused) -> str:
    words = " ".join(part.words.split()[:8])
    reason = {"condition": "Non so attendere una condizione. ", "unsupported": "Non so fare tutto. "}
    return f"{reason.get(part.reason, '')}Tralascio: {words}."


def ask_which(name: str, options: Sequence[str]) -> str:
    if not options:
        return f"Non conosco {definite(name)}. Che cosa intendi?"
    return f"Intendi {listing([definite(option) for option in options[:4]], 'o')}?"


def contents(vessel: str, inside: Mapping[str, bool]) -> str:
    foods, maybe = ([food for food in inside if inside[food] is sure] for sure in (True, False))
    where = definite(vessel, "in")
    if not foods and not maybe:
        return sentence(f"{where} non ho messo niente")
    parts = [listing(foods), f"forse {listing(maybe)}" if maybe else ""]
    return sentence(f"{where} ho messo {', e '.join(filter(None, parts))}")
