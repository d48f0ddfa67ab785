"""One sitting: the loop that alone writes the game, the dialogue, and carrying out an order."""
