"""The open document: its data and edits, its fit, what the canvas shows, and saving it all."""
