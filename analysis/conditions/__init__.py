"""Estimating an exhibit's recording conditions, and bringing a population into them."""
