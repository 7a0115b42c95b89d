"""The plots that reports and analysis views share: what each kind holds, and how it is drawn."""
