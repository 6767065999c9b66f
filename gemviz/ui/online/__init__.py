"""The side panel that replays online prediction."""
