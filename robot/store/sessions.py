"""Open ONNX models the one way that suits a small board."""

from pathlib import Path

import onnxruntime

from robot.errors import UserError


def open_session(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise UserError(f"the model file {path} is missing")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # It keeps a plan for each input shape, and ours seldom repeat.
    # Spinning threads would keep cores busy while nobody speaks.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no other base
        raise UserError(f"the model file {path} is damaged: fetch or install it again") from error
