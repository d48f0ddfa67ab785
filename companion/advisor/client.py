"""Moved to ``companion.advisor.llm.client``."""

from companion.advisor.llm.client import Llm

__all__ = ["Llm"]
