"""Online prediction with TCM: its run over the open points, and the replay of that run."""
