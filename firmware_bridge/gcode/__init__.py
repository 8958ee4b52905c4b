"""A ready Arm for Grbl and Marlin, set up in a TOML file. See docs/gcode-arm.md."""
