"""From source text to flow graphs of dynamic operations. Whatever pinfold refuses, it refuses here."""
