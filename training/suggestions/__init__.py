"""The text that plain suggestions are fitted on, and the script that fits them."""
