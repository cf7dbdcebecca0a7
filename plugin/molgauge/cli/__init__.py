"""The `molgauge` command. It holds no logic: each subcommand calls the host's functions."""

import signal
import threading
from concurrent.futures import BrokenExecutor
from typing import Any

import click

from molgauge.cli import describe, knime_setup, listing, predict, train
from molgauge.contract import MolgaugeError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """What the user can mend is one line, not a traceback."""
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so as to tidy up
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # click ends quietly
        except (MolgaugeError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except BrokenExecutor as error:
            problem = "a worker process died, perhaps out of memory; try --jobs 1"
            raise click.ClickException(f"{problem}. No file was changed") from error
        except KeyboardInterrupt:
            click.echo("Interrupted. No file was changed.", err=True)
            context.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="molgauge")
def main() -> None:
    """Predict physical properties from molecular structure."""


main.add_command(predict.command)
main.add_command(train.command)
main.add_command(describe.command)
main.add_command(listing.command)
main.add_command(knime_setup.command)
