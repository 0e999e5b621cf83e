"""pinfold."""
