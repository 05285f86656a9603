"""The pages of a wordlikeness study."""
