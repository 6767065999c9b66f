"""Every command of the window, as tables of records: one module for each menu."""
