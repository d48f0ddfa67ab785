"""Joins the parts: one loop, the only writer."""
