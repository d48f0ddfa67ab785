"""The names in a game, and how words are matched to them."""
