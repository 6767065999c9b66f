"""Arguments that several commands share. These load nothing heavy, for a quick --help."""
