"""Test benches for firmware. The pytest fixtures are in `firmware_bridge.testing.plugin`."""
