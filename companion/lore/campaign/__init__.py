"""A world made ready for a campaign: the players' primer and handout, and the GM's chapter.

All of it is worked out from what the table said, with no LLM. A part for which nothing was said is left out.
"""
