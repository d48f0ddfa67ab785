"""What the companion says: results that explain themselves, answers, and what can be said next."""
