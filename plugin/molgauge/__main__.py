"""The `molgauge` program."""

from molgauge import cli
from molgauge.workers.pool import collect_garbage_seldom


def main() -> None:
    collect_garbage_seldom()
    cli.main()


if __name__ == "__main__":
    main()
