"""From sound to words and their odds. It knows no game."""
