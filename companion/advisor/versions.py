"""Moved to ``companion.advisor.chronicle.versions``."""

from companion.advisor.chronicle.versions import distinct_versions

__all__ = ["distinct_versions"]
