from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from robot.config import Config, load_config
from robot.errors import UserError


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "mine.yaml"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    load.folder = path.parent
    return load


def test_no_default_is_written_in_python():
    for section in Config.model_fields.values():
        assert section.is_required()
        assert all(field.is_required() for field in section.annotation.model_fields.values())


def test_a_file_changes_only_what_it_names(load):
    expected = load_config(None).model_dump()
    expected["recogniser"]["threads"] = 2
    assert load("recogniser:\n  threads: 2\n").model_dump() == expected


@pytest.mark.parametrize("content", ["", "# nothing\n", "arm:\n  # port: sim\n"])
def test_an_empty_file_or_section_changes_nothing(load, content):
    assert load(content) == load_config(None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_mark_crlf_and_letter_case(load, encoding):
    config = load("Recogniser:\r\n  ENGINE: Vosk\r\nmicrophone:\r\n  name: Più USB\r\n".encode(encoding))
    assert (config.recogniser.engine, config.microphone.name) == ("vosk", "Più USB")


@pytest.mark.parametrize("name", ["no", "0123", "1:30", "2027-01-01"])
def test_text_stays_text(load, name):
    assert load(f"microphone:\n  name: {name}").microphone.name == name


@pytest.mark.parametrize(
    ("section", "key", "text", "value"),
    [
        ("gate", "act", "0.850", 0.85),
        ("gate", "act", "1.000", 1),
        ("gate", "act", "0,85", 0.85),
        ("segmenter", "end_silence_seconds", "1.200", 1.2),
        ("limits", "min_degrees", "0.500", 0.5),
        ("limits", "max_grams", "3000.000", 3000),
        ("limits", "max_grams", "1.1250", 1.125),
        ("limits", "max_grams", "2.5", 2.5),
        ("limits", "max_grams", "3_000", 3000),
        ("limits", "max_grams", "3e3", 3000),
        ("microphone", "name", "3,000", "3,000"),
    ],
)
@pytest.mark.parametrize("layout", ["%s:\n  %s: %s", "%s: {%s: %s}", "%s:\n\u00a0\u00a0%s:\u00a0%s"])
def test_a_number_with_one_meaning_is_read(load, layout, section, key, text, value):
    assert load(layout % (section, key, text)).model_dump()[section][key] == value


@pytest.mark.parametrize("text", ["1.000", "1,000"])
def test_no_setting_takes_a_thousand_for_one(load, text):
    def setting(section, key, value):
        try:
            return load(f"{section}:\n  {key}: {value}").model_dump()[section][key]
        except UserError as error:
            return str(error)

    numbers = [
        (s, k) for s, keys in load("").model_dump().items() for k in keys if setting(s, k, 1000) == 1000
    ]
    assert len(numbers) > 10
    for section, key in numbers:
        assert f"{section}.{key}: '{text}' is ambiguous" in setting(section, key, text)


def test_an_accent_may_be_a_character_of_its_own(load):
    config = load("dialogue: {name: nicolo\u0300}\nkitchen: {ingredients: {caffe\u0300: 1}}")
    assert (config.dialogue.name, list(config.kitchen.ingredients)) == ("nicolò", ["caffè"])
    assert load("microphone: {name: Piu\u0300}").microphone.name == "Più"


def test_paths(load, monkeypatch):
    monkeypatch.setenv("HOME", "/home/cook")
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    assert load("").models.folder == Path("/data/aiutocuoco/models")
    monkeypatch.delenv("XDG_DATA_HOME")
    assert load("").models.folder == Path("/home/cook/.local/share/aiutocuoco/models")
    assert load("models: {folder: ~/m}").models.folder == Path("/home/cook/m")
    assert load("recogniser: {vosk_folder: it}").recogniser.vosk_folder == load.folder / "it"


def test_settings_are_frozen():
    with pytest.raises(ValidationError):
        load_config(None).arm.port = "sim"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("recognizer:\n  engine: vosk", "unknown key 'recognizer' (did you mean 'recogniser'?)"),
        ("arm:\n  ports: sim", "(did you mean 'arm.port'?); allowed: port"),
        ("arm:\nport: sim", "did you mean 'arm.port'"),
        ("arm:\n  port: sim\n  Port: sim", "line 3: 'port' is set twice"),
        ("recogniser:\n  engine: kaldi", "recogniser.engine is 'kaldi'; allowed: 'parakeet' or 'vosk'"),
        ("recogniser:\n  threads: 0", "recogniser.threads is '0'; allowed: a whole number from 1 to 64"),
        ("recogniser:\n  threads: yes", "allowed: a whole number from 1 to 64"),
        ("recogniser:\n  vosk_folder: [a]", "allowed: a path"),
        ("limits:\n  max_grams: 3.000", "limits.max_grams: '3.000' is ambiguous: write 3000 or 3"),
        ("limits:\n  max_grams: '1,125'", "'1,125' is ambiguous: write 1125 or 1.1250"),
        ("limits: {max_grams: 2,500, max_count: 9}", "'2,500' is ambiguous: write 2500 or 2.5"),
        ("kitchen:\n  tools: {frusta: 1.000}", "kitchen.tools.frusta.number: '1.000' is ambiguous"),
        ("kitchen:\n  tools: {frusta: 1,000}", "kitchen.tools.frusta.number: '1,000' is ambiguous"),
        ("limits:\n  max_grams: 1.000.000", "separator of thousands: write 1000000"),
        ("limits: {max_grams: 1,000,000}", "separator of thousands: write 1000000"),
        ("limits:\n  max_grams: 3.000,5", "write 3000.5"),
        ("limits:\n  max_grams: 3,000.5", "write 3000.5"),
        ("limits:\n  max_grams: 3\u202f000", "write 3000"),
        ("limits:\n  max_grams: 3'000", "write 3000"),
        ("limits:\n  max_grams: 3 kg", "allowed: a number from 1 to 1000000"),
        ("segmenter:\n  end_silence_seconds: nan", "allowed: a number from 0.1 to 3"),
        ("segmenter:\n  pause_seconds: 2", "pause_seconds must not be more than end_silence_seconds"),
        ("arm:\n  port:", "arm.port is empty"),
        ("arm: sim", "arm must hold `key: value` lines"),
        ("- arm", "the file must hold"),
        ("arm:\n\tport: sim", "line 2 is not valid YAML"),
        ("arm: &a {port: *a}", "alias"),
        (b"name: pi\xf9", "UTF-8"),
        pytest.param("[" * 2000, "YAML", id="deep"),
        pytest.param("#" * 100_000, "too large", id="large"),
    ],
)
def test_a_mistake_gets_one_line(load, content, expected):
    with pytest.raises(UserError) as error:
        load(content)
    assert expected in str(error.value)
    assert "mine.yaml" in str(error.value) and "\n" not in str(error.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match=r"gone\.yaml: No such file"):
        load_config(tmp_path / "gone.yaml")


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(
    st.sampled_from(["", "arm:\n  ", "recogniser:\n  threads: ", "models:\n  folder: "]),
    st.text('ab1 :-[]{}&*!?|~"\\n\n\0', max_size=12),
)
def test_any_text_loads_or_gets_one_line(load, start, rest):
    try:
        assert isinstance(load(start + rest), Config)
    except UserError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "section", ["{engine: whisper, whisper_size: base, threads: 3}", "{whisper_size: small, threads: 3}"]
)
def test_a_file_that_names_whisper_gets_parakeet(tmp_path, section):
    (tmp_path / "own.yaml").write_text(f"recogniser: {section}")
    recogniser = load_config(tmp_path / "own.yaml").recogniser
    assert (recogniser.engine, recogniser.threads) == ("parakeet", 3)
