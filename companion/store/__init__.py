"""Saves games: the append-only journal, which is the record, and the TinyDB lore that is built from it."""
