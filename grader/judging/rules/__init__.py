"""`forbid` and `require`: `checking` reads a syntax tree through its scopes, names and calls."""
