"""What users set: this computer's settings, and the table file."""
