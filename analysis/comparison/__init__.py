"""From exhibits and a population to a validated, bounded likelihood ratio."""
