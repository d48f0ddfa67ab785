"""Suggested awards for a myth: the facts of the case, the two suggesters, and what the GM is offered."""
