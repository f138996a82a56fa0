"""Every query that kg runs, one a file."""
