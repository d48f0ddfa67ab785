"""Answers aloud: what to say for each reply, how to pronounce it, and when to stop."""
