"""The layouts and fixed wording of the book and the weekly digest."""
