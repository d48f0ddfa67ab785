"""How `companion repair` gets a sound game out of a damaged journal."""
