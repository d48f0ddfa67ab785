"""Play by post."""
