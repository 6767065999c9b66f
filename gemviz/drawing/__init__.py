"""What every picture shows, without Qt. The window, figures and the page only paint it."""
