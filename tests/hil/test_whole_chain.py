"""From a virtual microphone, through the real process and the compiled sketch, to the chip's pins."""

import time

import soundfile

from firmware_bridge.testing.simavr import MOTOR_PIN
from robot.voice.synthesis import espeak
from tests.rigs.service import STOP, Service, write_config, write_speech
from tests.rigs.virtual_microphone import VirtualMicrophone


def test_a_spoken_order_runs_the_motor_and_a_spoken_stop_halts_it(simavr_arm, tmp_path):
    order = espeak("Mescola la ciotola per due minuti.", 140)
    soundfile.write(tmp_path / "order.wav", order.samples, order.rate)
    config = write_config(tmp_path, voice={"speaker": "none"})
    options = "--config", config, "--port", simavr_arm.port, "--always-listen"
    with VirtualMicrophone() as microphone, Service(*options, env=microphone.env) as service:
        service.until_logged("listening")
        microphone.play(tmp_path / "order.wav")
        service.until(lambda: simavr_arm.is_high(MOTOR_PIN), "the motor to start")
        before_stop = time.monotonic()
        microphone.play(write_speech(tmp_path / "stop.wav", STOP))
        simavr_arm.wait_for_edge(MOTOR_PIN, high=False, after=before_stop)
        service.until_logged("sent='stop'")
