"""The plain forms of data/phrases.toml: read exactly, offered to the speech model, and printed on the card."""
