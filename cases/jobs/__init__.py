"""Work done by workers. The database owns each job; the broker only wakes a worker."""
