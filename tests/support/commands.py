"""Running the command line."""

from click.testing import CliRunner

from earmark.cli.main import earmark


def run(*arguments, status=0):
    """Run `earmark` in this process, check its exit status, and return click's result."""
    result = CliRunner().invoke(earmark, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
