"""From a long table to the trials that are fitted: roles, the scale and exclusions."""
