"""`molgauge knime-setup`."""

from pathlib import Path

import click

from molgauge.cli import terminal
from molgauge.knime_setup import check_environment, extension_folder, write_config


@click.command("knime-setup")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE.yml",
    help="Where to write KNIME's config file; other extensions in it are kept.",
)
def command(output: Path | None) -> None:
    """Set KNIME up to use the nodes from this environment."""
    check_environment()
    path = output or Path(click.get_app_dir("molgauge"), "knime-config.yml")
    line = write_config(path)
    examples = (extension_folder() / "examples").resolve()
    terminal.say(f"Wrote {path.resolve()}. Example workflows are in {examples}.")
    terminal.say("Add this line at the end of knime.ini, and restart KNIME:")
    click.echo(line)
