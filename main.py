"""Start Earmark: open the app, or run the command that is given on the command line."""

from earmark.cli.main import main

if __name__ == "__main__":
    main()
