"""Moved to ``companion.advisor.llm.server``."""

from companion.advisor.llm.server import disclosure

__all__ = ["disclosure"]
