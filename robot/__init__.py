"""Turns off the dependencies' telemetry. Every entry point passes here first, and children inherit it."""

import os
import sys

# onnxruntime reads its switch once, as it is imported; by then it would have stored a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # also that of hf-xet, which downloads for it

if "onnxruntime" in sys.modules:  # A program imported it before us. At least our models go unreported.
    sys.modules["onnxruntime"].disable_telemetry_events()
