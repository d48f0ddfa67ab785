"""Moved to ``companion.advisor.suggestions.case``."""

from companion.advisor.suggestions.case import Case, Precedent, Told, case_for, eligible, objection

__all__ = ["Case", "Precedent", "Told", "case_for", "eligible", "objection"]
