"""The report on a project's rules: its content, and its writers for HTML, PDF and Excel."""
