"""Sound as it comes: the microphone, recordings, voice detection and their health. No words."""
