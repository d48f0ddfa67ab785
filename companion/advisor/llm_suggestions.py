"""Moved to ``companion.advisor.suggestions.llm``."""

from companion.advisor.suggestions.llm import llm_suggestions

__all__ = ["llm_suggestions"]
