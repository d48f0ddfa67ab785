"""The lore in words, with links: one wording for speech, the screen, the notes and the book."""
