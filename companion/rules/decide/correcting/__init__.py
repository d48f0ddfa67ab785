"""Putting a record right in place (B9): balances follow, and what was played since stands."""

from companion.rules.decide.correcting import awards, relations, things

# Importing a module registers its rules.
__all__ = ["awards", "relations", "things"]
