"""A module for each command's text, laid out for a `style`: its width, colours and letters."""
