"""What all plots are made of: axes, legends and layers that draw in pixels."""
