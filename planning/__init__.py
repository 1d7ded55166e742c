"""Before a round opens, and how far it should go: checklist, dry run, pilots, forecasts and closing rules."""
