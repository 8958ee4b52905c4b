"""The set-up file of a G-code arm: reading it, planning from it, and saving a station in it."""

import math
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_bridge import Action, Command, PortError, Quantity, Result, Thing
from firmware_bridge.gcode.planning import SEGMENT_SECONDS, CannotDo, Course, Segment, make_job
from firmware_bridge.gcode.saving import save_station
from firmware_bridge.gcode.setup import load_setup, parse_setup
from tests.rigs.gcode import FROM_THE_DOCS

HOME = {"x": -1.0, "y": -1.0, "z": -1.0}
SPOT = {"x": -33.5, "y": -44.0, "z": -5.125}
BOWL, PAN, FLOUR = (Thing("ciotola"),), (Thing("padella"),), (Thing("farina"),)


def parse(text=FROM_THE_DOCS):
    return parse_setup(text, Path("/etc"))


def segments(routine):
    setup = parse(FROM_THE_DOCS.replace("[routines]", f'[routines]\nlavare = """{routine}"""'))
    job = make_job(setup, Command(Action.LAVARE, BOWL))
    steps = Course(setup.limits, HOME).follow(job.routine, job.rounds[0])
    return [step for step in steps if isinstance(step, Segment)]


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("feed = 500", "feed = 1,500", r"not valid TOML: .*line 3"),
        ("feed = 500", "feed = 1.500", "'feed' is 1.5: input should be a valid integer"),
        ("feed = 500", "fed = 500", "unknown key 'fed'; allowed: firmware, port"),
        ("feed = 500", "", "'feed' is missing"),
        ("feed = 500", "feed = 500\nFeed = 9", "'Feed' is set twice"),
        ('"grbl"', '"klipper"', "'grbl' or 'marlin'"),
        ("[-60, -1]", "[-1, -60]", r"'z' must be .* \[lowest, highest\]"),
        ("[-60, -1]", "[-60, nan]", "finite"),
        ("x = -60", "x = -260", "padella: x = -260 is outside the limits, -200 to -1"),
        ("x = -60, ", "", "padella lacks x"),
        ("padella =", "place =", "'place' cannot be the name"),
        ("padella =", "up =", "both a pose and a station"),
        ("mescolare =", "mescolar =", "'mescolar' is no action: mescolare?"),
        ("mescolare =", "cuocere =", "cuocere would never run"),
        ("G0 {up}", "G0 {su}", "routine mescolare: `g0 {su}`: 'su' is no pose or station"),
        ("G0 {up}", "G0 X{up.x}", "up has no x"),
        ("G0 {up}", "G0 X{object.name}", "a coordinate is a number"),
        ("G0 {up}", "G91", "moves are absolute"),
        ("G0 {up}", "G0 G91 Z5", "G0 cannot take G91"),
        ("G0 {up}", "G0 Z-1,5", "cannot read ',5'"),
        ("G0 {up}", "G0 Z-1 !", "cannot read '!'"),
        ("G0 {up}", "G0 A5", "G0 cannot take A5"),
        ("G0 {up}", "$X", "starts with a G or M code"),
        ("G0 {up}", "M30", "M30 is not allowed"),
        ("G0 {up}", "M140 S200", r"only \[\[heaters\]\] may switch heat"),
        ("G0 {up}", "M3 S5", "heater 0: the spindle is also switched by a routine"),
        ("F300", "F3000", "F must be from 1 to the file's feed, 500"),
        ("G2 I-4", "G2", "its centre as I and J"),
        ("end\nG0 {up}", "", "`repeat` has no `end`"),
        ("per cucchiaio", "per secchio", "`repeat per` one of count, g, ml"),
        ("cut_off =", "# cut_off =", "heater 0: heat is refused, since grbl leaves it on"),
        ('"M3 S300", ', "", "one line, or three"),
        ('"M3 S300"', '"M5"', "must light an output"),
        ("kind =", "max_degrees = 200\nkind =", "needs one of Marlin's thermostats"),
        ('["M8"]', '["M3 S1"]', "grippers: no routine switches the spindle"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(right, wrong, complaint):
    with pytest.raises(PortError, match=complaint) as raised:
        parse(FROM_THE_DOCS.replace(right, wrong, 1))
    assert str(raised.value).isprintable()


def test_a_file_as_people_save_it_means_the_same(tmp_path):
    text = FROM_THE_DOCS.replace("ciotola", "Ciotola").replace("[limits]", "[LIMITS]").replace("G1 Z", "g01z")
    (tmp_path / "arm.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_setup(tmp_path / "arm.toml") == parse()


@pytest.mark.parametrize(("content", "complaint"), [(b"#" * 70_000, "too large"), (b"\xff\xfe", "UTF-8")])
def test_what_is_no_set_up_is_refused(tmp_path, content, complaint):
    (tmp_path / "arm.toml").write_bytes(content)
    with pytest.raises(PortError, match=complaint):
        load_setup(tmp_path / "arm.toml")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"GMXZIFP0124-.{} \n", "G1 ", "G2 I", "{up}", "{object.x", "repeat"])))
def test_any_routine_is_refused_or_stays_within_the_limits(pieces):
    try:
        path = segments("G0 X-9\n" + "".join(pieces))
    except (PortError, CannotDo):
        return
    assert all(-200.001 <= value <= -0.999 for step in path for value in step.to.values())


@pytest.mark.parametrize(
    ("arc", "length", "highest_y"),
    [
        ("G2 I-10", 20 * math.pi, -40),
        ("G2 X-70 I-10", 10 * math.pi, -50),
        ("G3 X-70 I-10", 10 * math.pi, -40),
    ],
)
def test_an_arc_turns_the_right_way_in_short_pieces(arc, length, highest_y):
    path = segments(f"G0 X-50 Y-50\n{arc} F60")
    arc = [step for step in path if step.feed == 60]
    assert sum(step.seconds for step in arc) == pytest.approx(length, rel=0.01)
    assert max(step.to["y"] for step in arc) == pytest.approx(highest_y, abs=0.1)
    assert max(step.seconds for step in path) <= SEGMENT_SECONDS


@pytest.mark.parametrize(
    "routine", ["G0 X-5 Y-5\nG2 I-10", "G0 Z{object.z + 8}", "G0 X-50 Y-50\nG2 X-60 I-9"]
)
def test_a_path_that_leaves_the_limits_or_its_circle_is_refused(routine):
    with pytest.raises(CannotDo) as raised:
        segments(routine)
    assert raised.value.reason is Result.OUT_OF_RANGE


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"objects": (*FLOUR, Thing("sale"))}, Result.UNKNOWN_THING),
        ({"objects": (Thing("up"),)}, Result.UNKNOWN_THING),
        ({"places": ()}, Result.UNKNOWN_THING),
        ({"places": BOWL + PAN}, Result.UNSUPPORTED),
        ({"tools": (Thing("mestolo"),)}, Result.UNSUPPORTED),
        ({"duration_seconds": 5}, Result.UNSUPPORTED),
        ({"quantity": Quantity(30, "g")}, Result.CANNOT_MEASURE),
        ({"quantity": Quantity(1.5, "cucchiai")}, Result.CANNOT_MEASURE),
        ({"quantity": Quantity(51, "cucchiai")}, Result.OUT_OF_RANGE),
        ({"temperature_celsius": 40}, Result.CANNOT_MEASURE),
    ],
)
def test_an_order_that_it_could_obey_only_in_part_is_refused(change, reason):
    with pytest.raises(CannotDo) as raised:
        make_job(parse(), Command(Action.AGGIUNGERE, **{"objects": FLOUR, "places": BOWL} | change))
    assert raised.value.reason is reason


def test_where_is_the_place_or_else_each_object():
    setup = parse()
    for command, names in [
        (Command(Action.MESCOLARE, (Thing("sugo"), Thing("pasta")), places=PAN), ["padella"]),
        (Command(Action.MESCOLARE, BOWL + PAN), ["ciotola", "padella"]),
    ]:
        rounds = make_job(setup, command).rounds
        assert [points["where"] for points in rounds] == [setup.stations[name] for name in names]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_saving_changes_one_line_and_nothing_else(tmp_path, encoding, newline):
    real, link = tmp_path / "real.toml", tmp_path / "arm.toml"
    real.write_text(FROM_THE_DOCS.replace("ciotola =", "Ciotola ="), encoding, newline=newline)
    real.chmod(0o640)
    link.symlink_to(real)
    before, spot = real.read_bytes(), b"{ x = -33.5, y = -44.0, z = -5.125 }"
    save_station(link, "ciotola", SPOT)
    moved = real.read_bytes()
    assert moved == before.replace(b"{ x = -20, y = -20, z = -8 }", spot)
    save_station(link, "caffè d'orzo", SPOT)
    assert real.read_bytes().replace('"caffè d\'orzo" = '.encode() + spot + newline.encode(), b"") == moved
    assert load_setup(link).stations["caffè d'orzo"] == SPOT
    assert (link.is_symlink(), real.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (True, 0o640, 2)


@pytest.mark.parametrize(
    "stations",
    [
        "",
        "[stations] # none yet\n",
        "[stations.ciotola]\nx = -9 # measured\ny = -9\nz = -9\n",
        "[stations]\nciotola.x = -9 # measured\nciotola.y = -9\nciotola.z = -9\n",
    ],
)
def test_saving_suits_any_layout(tmp_path, stations):
    file = tmp_path / "arm.toml"
    file.write_text(text := re.sub(r"\[stations\].*?\n\n", stations, FROM_THE_DOCS, flags=re.DOTALL))
    save_station(file, "ciotola", SPOT)
    save_station(file, "wok", HOME)
    assert load_setup(file).stations == {"ciotola": SPOT, "wok": HOME}
    assert re.findall("#.*", file.read_text()) == re.findall("#.*", text)


@pytest.mark.parametrize(("name", "position"), [("up", SPOT), ("where", SPOT), ("wok", SPOT | {"z": 5.0})])
def test_a_station_that_would_break_the_file_is_not_saved(tmp_path, name, position):
    (file := tmp_path / "arm.toml").write_text(FROM_THE_DOCS)
    with pytest.raises(PortError, match=name):
        save_station(file, name, position)
    assert file.read_text() == FROM_THE_DOCS
