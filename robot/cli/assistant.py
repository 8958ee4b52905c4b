"""`run`, `chat` and `demo`: the assistant, spoken to and typed to."""

from pathlib import Path

import click

from robot.cli.options import PATH, config_option, port_option


@click.command()
@config_option
@port_option
@click.option(
    "--input", "recording", type=PATH, metavar="FILE", help="A recording in place of the microphone."
)
@click.option("--realtime", is_flag=True, help="Read the file at the pace at which it was spoken.")
@click.option("--always-listen", is_flag=True, help="Take orders without being called by name.")
@click.option(
    "--asleep", is_flag=True, help="With --input, wait to be called by name, as with the microphone."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each event.")
def run(
    config_file: Path | None,
    port: str | None,
    recording: Path | None,
    realtime: bool,
    always_listen: bool,
    asleep: bool,
    as_json: bool,
) -> None:
    """Listen to the cook, and move the arm."""
    from robot.app.session import Session
    from robot.config import load_config

    if asleep and always_listen:
        raise click.UsageError("--asleep and --always-listen contradict each other")
    config = load_config(config_file).with_port(port)
    Session(config, recording, realtime, always_listen, as_json, asleep).run()


@click.command()
@config_option
@port_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each event and each line.")
def chat(config_file: Path | None, port: str | None, as_json: bool) -> None:
    """The conversation, typed.

    From a pipe, with the simulated arm, time stands still: `@ 90` lets 90 seconds pass, `@` lets the arm
    finish, and `---` starts again with an empty kitchen.
    """
    from robot.app.chat import run_chat
    from robot.config import load_config

    run_chat(load_config(config_file).with_port(port), as_json)


@click.command()
@config_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each event.")
def demo(config_file: Path | None, as_json: bool) -> None:
    """Take a spoken recipe to the simulated arm, fetching the speech model if need be."""
    from robot.app.session import Session
    from robot.asr import store
    from robot.config import load_config
    from robot.paths import DEMO_RECORDING

    config = load_config(config_file).with_port("sim")
    if store.fault(config, checksums=True):
        store.fetch(config)
    Session(config, DEMO_RECORDING, realtime=True, as_json=as_json).run()
