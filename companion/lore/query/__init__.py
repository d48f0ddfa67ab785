"""Questions to the lore, answered as a line to be said or as cards to be shown."""
