"""Award suggestions and chronicles, with an LLM or plain. ``openai`` is imported only when a model is called."""
