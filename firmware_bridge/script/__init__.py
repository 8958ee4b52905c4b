"""What `Link.submit` adds for a script: a queue of utterances, timers, and heaters chosen from words.

The assistant uses none of it. Its agenda decides all that, and calls `send` and `set_heat`.
"""
