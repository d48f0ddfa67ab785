"""From a line or a sound to one decision: features, one fitted scorer and one policy. It takes any grammar."""
