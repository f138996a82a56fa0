"""What is learned from the corpus, and cached."""
