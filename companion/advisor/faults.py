"""Moved to ``companion.advisor.llm.faults``."""

from companion.advisor.llm.faults import LlmError

__all__ = ["LlmError"]
