"""What the views show: each function returns the numbers of one table or chart."""
