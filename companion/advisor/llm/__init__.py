"""Talking to a language model: which server, what it accepts, the prompts, and its faults in plain words."""
