"""``Similarity``: from the ids that a user gives to the scores that come back."""
