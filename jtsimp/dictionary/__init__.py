"""The dictionary engine: grammar rules, substitution and sentence splitting."""
