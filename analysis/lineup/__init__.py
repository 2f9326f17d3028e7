"""Voice line-ups: choosing foils, cutting samples, and testing their fairness."""
