"""The interactive page. Python computes every picture and sentence, and the page only draws."""
