pytest_plugins = ["firmware_bridge.testing.plugin"]
