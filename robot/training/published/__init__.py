"""The two systems of Magnolini et al. (2018), retrained on our data to compare the parser with."""
