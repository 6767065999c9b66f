"""What goes into an exported figure or animation."""
