"""The `falldamage` command. Exit 0; 1 when the answer is no; 2 for bad input."""

import io
import sys

import typer

from falldamage.cli import checking, dropping, exporting, games, tuning
from falldamage.errors import FallDamageError, InputError

app = typer.Typer(
    help="Tune fall damage without jumping off things. PRESET is a file, or a shipped id such as default.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain messages, and no import of rich
)
for command in (
    checking.presets,
    dropping.drop,
    checking.check,
    tuning.metrics,
    tuning.route,
    tuning.solve,
    games.game,
    games.fit,
    exporting.export,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A redirected export is a UTF-8 file on every system; a terminal shows what it can.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="falldamage")
    except FallDamageError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
