"""Free wording: `keys` reads `contains`, `lacks` and `matches`, `judging` applies them."""
