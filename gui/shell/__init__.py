"""The main window: its menus, docks, status bar and welcome page, and starting the app."""
