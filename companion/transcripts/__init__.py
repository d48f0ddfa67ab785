"""Reads transcripts and chats: who spoke, when, and in what words. It knows no game."""
