"""The journal, which is the truth, and the TinyDB lore that follows it."""
