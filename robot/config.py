"""The settings, checked on load. Their defaults and their meaning are in config.yaml."""

import difflib
import math
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import yaml
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from firmware_bridge.arm.process import is_arm_file
from robot.errors import ConfigError
from robot.paths import DEFAULT_CONFIG

MAX_BYTES = 64_000
_THOUSANDS_OR_DECIMALS = re.compile(r"\+?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\+?\d{1,3}(?P<mark>[.,'’\s])\d{3}((?P=mark)\d{3})*(?P<decimals>[.,]\d+)?")


def _locate(path: Path, info: ValidationInfo) -> Path:
    if path.parts[:1] == ("$XDG_DATA_HOME",):
        path = user_data_path().joinpath(*path.parts[1:])
    return Path(info.context or "", os.path.expanduser(path))


def _spell_number(text: str, maximum: float) -> str:
    """Italian and English swap the point and the comma, so "3.000" may be three thousand or three."""
    if maximum >= 1000 and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        thousands, small = re.sub(r"\D", "", text), f"{float(text.replace(',', '.')):g}"
        small += "0" * bool(_THOUSANDS_OR_DECIMALS.fullmatch(small))
        raise ValueError(f"{text!r} is ambiguous: write {thousands} or {small}")
    if re.fullmatch(r"\+?\d*[.,]?\d+", text):
        return text.replace(",", ".")
    if grouped := _GROUPED.fullmatch(text):
        decimals = grouped["decimals"] or ""
        plain = re.sub(r"\D", "", text.removesuffix(decimals)) + decimals.replace(",", ".")
        raise ValueError(f"{text!r} has a separator of thousands: write {plain}")
    return text


Composed = BeforeValidator(
    lambda value: unicodedata.normalize("NFC", value) if isinstance(value, str) else value
)
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Location = Annotated[Path, AfterValidator(_locate)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _number_as_typed(cls, value: object, info: ValidationInfo) -> object:
        field = cls.model_fields[info.field_name or ""]
        if not (isinstance(value, str) and {int, float} & {field.annotation, *get_args(field.annotation)}):
            return value
        return _spell_number(
            value, min((getattr(b, "le", math.inf) for b in field.metadata), default=math.inf)
        )


class MicrophoneConfig(Section):
    name: Annotated[str, Composed]


class SegmenterConfig(Section):
    vad_aggressiveness: int = Field(ge=0, le=3)
    margin_db: float = Field(ge=1, le=30)
    pre_roll_seconds: float = Field(ge=0, le=2)
    pause_seconds: float = Field(ge=0.06, le=3)
    end_silence_seconds: float = Field(ge=0.1, le=3)
    head_start_seconds: float = Field(ge=0, le=0.3)
    unfinished_seconds: float = Field(ge=0, le=5)
    max_seconds: float = Field(ge=3, le=28)

    @model_validator(mode="after")
    def _pause_comes_first(self) -> Self:
        if self.pause_seconds > self.end_silence_seconds:
            raise ValueError("pause_seconds must not be more than end_silence_seconds")
        return self


class RecogniserConfig(Section):
    engine: Annotated[Literal["parakeet", "vosk"], AnyCase]
    threads: int | None = Field(ge=1, le=64)
    vosk_folder: Location | None


class GateConfig(Section):
    act: float = Field(ge=0, le=1)
    act_on_handling: float = Field(ge=0, le=1)
    act_on_heat_or_blade: float = Field(ge=0, le=1)
    ask: float = Field(ge=0, le=1)


class ModelsConfig(Section):
    folder: Location
    parser: Location | None


class ArmConfig(Section):
    port: str

    @field_validator("port")
    @classmethod
    def _locate_file(cls, port: str, info: ValidationInfo) -> str:
        return str(_locate(Path(port), info)) if is_arm_file(port) else port


class DialogueConfig(Section):
    name: Annotated[str, Composed] = Field(pattern=r"^[^\W\d_]{3,20}( [^\W\d_]{1,20})?$")
    follow_up_seconds: float = Field(ge=0, le=86_400)
    doze_seconds: float = Field(ge=5, le=86_400)
    question_seconds: float = Field(ge=2, le=120)
    answer_confidence: float = Field(ge=0, le=1)


class VoiceConfig(Section):
    speaker: Annotated[str, Composed]
    piper_voice: Location | None
    words_per_minute: int = Field(ge=80, le=300)
    echo_seconds: float = Field(ge=0, le=2)


class RecordingConfig(Section):
    folder: Location | None
    max_megabytes: float = Field(ge=1, le=2000)
    keep_ignored: bool


class LimitsConfig(Section):
    max_grams: float = Field(ge=1, le=1_000_000)
    max_millilitres: float = Field(ge=1, le=1_000_000)
    max_seasoning_grams: float = Field(ge=1, le=1_000_000)
    max_count: float = Field(ge=1, le=10_000)
    max_measures: float = Field(ge=1, le=10_000)
    min_degrees: float = Field(ge=0, le=1000)
    max_degrees: float = Field(ge=0, le=1000)
    max_motion_minutes: float = Field(ge=1, le=4320)
    max_heat_minutes: float = Field(ge=1, le=4320)
    max_wait_minutes: float = Field(ge=1, le=4320)


ThingName = Annotated[str, Composed, AnyCase, Field(pattern=r"^\w[\w '’%-]{0,59}$")]


class KitchenItem(Section):
    number: int | None = Field(default=None, ge=1, le=65_535)
    synonyms: tuple[ThingName, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_bare_number(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"number": value}


Shelf = Annotated[dict[ThingName, KitchenItem], BeforeValidator(lambda value: value or {})]


class KitchenConfig(Section):
    ingredients: Shelf
    vessels: Shelf
    tools: Shelf
    heaters: Annotated[tuple[ThingName, ...], BeforeValidator(lambda value: value or ()), Field(max_length=8)]

    @model_validator(mode="after")
    def _each_thing_once(self) -> Self:
        items = [*self.ingredients.items(), *self.vessels.items(), *self.tools.items()]
        names, numbers = [name for name, _ in items], [item.number for _, item in items if item.number]
        for value, count in Counter([*names, *self.heaters, *numbers]).items():
            if count > 1:
                raise ValueError(f"{value!r} is given to two things")
        return self


class Config(Section):
    microphone: MicrophoneConfig
    segmenter: SegmenterConfig
    recogniser: RecogniserConfig
    gate: GateConfig
    models: ModelsConfig
    arm: ArmConfig
    dialogue: DialogueConfig
    voice: VoiceConfig
    recording: RecordingConfig
    limits: LimitsConfig
    kitchen: KitchenConfig

    def with_port(self, port: str | None) -> Self:
        return self.model_copy(update={"arm": ArmConfig(port=port)}) if port else self


def load_config(path: Path | None = None) -> Config:
    """The defaults, overridden by whatever the file at `path` sets."""
    settings = _read(DEFAULT_CONFIG)
    source = path or DEFAULT_CONFIG
    try:
        if path:
            settings = _override(settings, _migrate(_read(path)), "")
        return Config.model_validate(settings, context=source.absolute().parent)
    except ValidationError as error:
        raise ConfigError(f"{source}: {_explain(error)}") from None
    except ValueError as error:
        raise ConfigError(f"{source}: {error}") from None


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"too large for a configuration (over {MAX_BYTES // 1000} kB)")
        spaced = content.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # as copied from a web page
        return _plain(yaml.compose(spaced, yaml.SafeLoader), set())
    except OSError as error:
        raise ConfigError(f"Cannot read the configuration {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"line {line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError("not a YAML file in UTF-8") from None


def _plain(node: yaml.Node | None, seen: set[yaml.Node]) -> Any:
    """Dictionaries, lists and text. Types are left to the models, or YAML would make `no` false."""
    if node is None:
        return None
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value.strip() or None
    if node in seen:  # Aliases of aliases make a few lines grow without bound.
        raise ValueError(f"line {node.start_mark.line + 1}: an alias may stand only for a single value")
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, seen) for item in node.value]
    mapping: dict[str, Any] = {}
    number_end = None
    for key_node, value_node in node.value:
        key = str(_plain(key_node, seen)).lower()
        # Within braces, YAML parts `{farina: 1,000}` at the comma, and would list a thing called "000".
        if key_node.start_mark.index - 1 == number_end and key.isdecimal() and not value_node.value:
            mapping[next(reversed(mapping))] += f",{key}"
            number_end = key_node.end_mark.index
            continue
        if key in mapping:
            raise ValueError(f"line {key_node.start_mark.line + 1}: {key!r} is set twice")
        mapping[key] = value = _plain(value_node, seen)
        number_end = value_node.end_mark.index if isinstance(value, str) and value[-1].isdecimal() else None
    return mapping


def _migrate(settings: Any) -> Any:
    """A file written for 0.2.0 may name Whisper, whose place Parakeet has taken."""
    if isinstance(settings, dict) and isinstance(recogniser := settings.get("recogniser"), dict):
        recogniser.pop("whisper_size", None)
        if str(recogniser.get("engine")).lower() == "whisper":
            recogniser["engine"] = "parakeet"
    return settings


def _override(defaults: Any, changes: Any, prefix: str) -> Any:
    if not isinstance(defaults, dict) or not defaults:
        return changes
    if changes is None:  # A section whose lines are all commented out.
        return defaults
    allowed = ", ".join(defaults)
    if not isinstance(changes, dict):
        where = prefix.rstrip(".") or "the file"
        raise ValueError(f"{where} must hold `key: value` lines; allowed: {allowed}")  # noqa: TRY004
    for key in changes:
        if key not in defaults:
            raise ValueError(
                f"unknown key {prefix + key!r}{_suggest(key, defaults, prefix)}; allowed: {allowed}"
            )
    return defaults | {key: _override(defaults[key], changes[key], f"{prefix}{key}.") for key in changes}


def _suggest(key: str, defaults: dict[str, Any], prefix: str) -> str:
    # A key that lost its indentation is looked for one level down.
    names = {inner: f"{name}.{inner}" for name, v in defaults.items() if isinstance(v, dict) for inner in v}
    names |= {name: name for name in defaults}
    nearest = difflib.get_close_matches(key, names, n=1)
    return f" (did you mean {prefix + names[nearest[0]]!r}?)" if nearest else ""


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"]))
    if first["type"] == "value_error":
        return f"{name}: {first['ctx']['error']}"
    value = "empty" if first["input"] is None else f"{first['input']!r:.60}"
    allowed = _allowed(first["loc"]) or first["msg"].removeprefix("Input should be ")
    return f"{name} is {value}; allowed: {allowed}"


def _allowed(location: tuple[int | str, ...]) -> str | None:
    """A setting's whole range, where pydantic would name only the broken bound."""
    schema = Config.model_json_schema()
    field = schema
    for key in location:
        field = field.get("properties", {}).get(key, {})
        field = schema["$defs"].get(field.get("$ref", "").rpartition("/")[2], field)
    field = field.get("anyOf", [field])[0]  # of a setting that may be left empty
    if "minimum" in field and "maximum" in field:
        kind = "a whole number" if field["type"] == "integer" else "a number"
        return f"{kind} from {field['minimum']} to {field['maximum']}"
    return "a path" if field.get("format") == "path" else None
