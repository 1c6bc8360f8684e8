"""What we know about words: the tables, the user's terms, the matcher and difficulty."""
