"""From a microphone or a file to words. It knows a vocabulary, and nothing of the game."""
