"""From arguments to the data that a command works on."""
