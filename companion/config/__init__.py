"""What users set: this computer's settings, the table file, and its house rules over the book's."""
