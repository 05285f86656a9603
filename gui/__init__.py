"""The window. It shows the project and calls `core`, and computes nothing itself."""
