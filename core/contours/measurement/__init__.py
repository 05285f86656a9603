"""From a recording's F0 to each token's L, H and M."""
