"""The host's side: loading native code, and running it within limits."""
