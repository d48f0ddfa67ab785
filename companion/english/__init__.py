"""English with no game in it: words, wording, numbers, sounds, spelling aloud, inflection and tense."""
