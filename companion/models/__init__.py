"""Fetches pretrained models once and keeps one copy of each. No other package talks to a model hub."""
