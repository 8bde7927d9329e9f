"""Reading tables and writing traces."""
