"""The folder of tables that a scan writes."""
