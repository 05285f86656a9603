"""What is reported of a fitted constraint model."""
