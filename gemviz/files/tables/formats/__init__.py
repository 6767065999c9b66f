"""The formats other than delimited text. Each imports its library on first use."""
