"""What is in the kitchen, what is lit, and all that is not done yet. No I/O, no threads and no clock."""
