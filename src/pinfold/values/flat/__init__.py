"""The values of bounded code: their layouts at each width, the arena that holds them, and the host's view of both."""
