"""`pinfold explain`: what inference found, and why what is dynamic is so."""
