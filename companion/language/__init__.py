"""Words to a command, a question back, or nothing."""
