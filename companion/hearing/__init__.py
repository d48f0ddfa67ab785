"""Live sound into speaker turns: the microphone, who speaks, and second hearings of kept words."""
