"""Many runs at once, and what can be said about them."""
