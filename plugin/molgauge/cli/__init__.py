"""The `molgauge` command. It holds no logic: each subcommand calls the host's functions."""

import io
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import Any

import click

from molgauge import MolgaugeError
from molgauge.cli import terminal

_MODULES = {
    "predict": "predict",
    "data-sheet": "data_sheet",
    "resolve": "resolve",
    "match": "match",
    "explain": "explain",
    "train": "train",
    "evaluate": "evaluate",
    "compare": "compare",
    "audit": "audit",
    "consensus": "consensus",
    "describe": "describe",
    "series": "series",
    "library": "library",
    "list": "listing",
    "knime-setup": "knime_setup",
}


class _Commands(click.Group):
    """Imports only the subcommand that is run."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, context: click.Context, name: str) -> Any:
        return import_module(f"molgauge.cli.{_MODULES[name]}").command if name in _MODULES else None

    def main(self, *arguments: Any, **settings: Any) -> Any:
        """A pipe gets UTF-8, as every table does. A terminal shows what it can."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(
                encoding=None if sys.stdout.isatty() else "utf-8", errors="replace"
            )
        return super().main(*arguments, **settings)

    def resolve_command(self, context: click.Context, arguments: list[str]) -> Any:
        try:
            return super().resolve_command(context, arguments)
        except click.NoSuchCommand as error:  # click knows none of the names, and suggests none
            raise click.NoSuchCommand(arguments[0], possibilities=_MODULES, ctx=context) from error

    def invoke(self, context: click.Context) -> Any:
        """What the user can mend is one line, not a traceback."""
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so as to tidy up
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # click ends quietly
        except BrokenExecutor as error:
            raise click.ClickException(f"{error}. {_aftermath(context)}") from error
        except (MolgaugeError, OSError) as error:
            raise click.ClickException(terminal.wrapped(str(error), len("Error: "))) from error
        except KeyboardInterrupt:
            click.echo(f"Interrupted. {_aftermath(context)}.", err=True)
            context.exit(130)


def _aftermath(context: click.Context) -> str:
    return str(context.meta.get("if stopped", "No file was changed"))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="molgauge")
def main() -> None:
    """Predict physical properties from molecular structure."""
