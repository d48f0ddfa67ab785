"""English with no game in it: words, numbers, sounds, spelling aloud, inflection and tense."""
