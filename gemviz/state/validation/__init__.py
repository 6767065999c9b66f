"""Monte-Carlo runs: their options, their trials and how they are shown."""
