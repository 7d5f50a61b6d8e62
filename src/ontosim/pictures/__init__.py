"""Every figure, and the HTML page made of them."""
