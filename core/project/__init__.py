"""The state of a piece of work, and the long actions that advance it."""
