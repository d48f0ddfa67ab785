"""Award suggestions and chronicles, with an LLM or plain. Importing this package does not import ``openai``."""

from companion.advisor.server import check_llm, disclosure

__all__ = ["check_llm", "disclosure"]
