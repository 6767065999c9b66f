"""The open document, its edits and background jobs. No Qt."""
