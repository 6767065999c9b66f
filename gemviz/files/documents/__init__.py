"""The .gemviz document: saved work, as versioned JSON."""
