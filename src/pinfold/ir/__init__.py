"""The typed IR that scripts and the runtime both lower to."""
