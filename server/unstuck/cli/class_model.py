"""`unstuck class install-model` and `unstuck class remove-model`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from unstuck.cli.classroom import ClassName, DatabaseOption, open_database
from unstuck.cli.fix_time import completed, read_timeline


def install(
    name: ClassName,
    model: Annotated[Path, typer.Argument(help="The folder that `unstuck train fix-time` wrote.")],
    log: Annotated[Path, typer.Argument(help="The class's exported log, to compare the two models on.")],
    database: DatabaseOption = None,
) -> None:
    """Score a class's alerts with its own fix-time model, if that beats the current one on held-out students."""
    from unstuck.classroom.alerts import installed
    from unstuck.classroom.classes import find_class
    from unstuck.struggle.model import load_model

    with closing(open_database(database)) as db:
        class_id = find_class(db, name).id
        new, old, students = installed.install(db, class_id, load_model(model), completed(read_timeline(log)))
    typer.echo(
        f"Installed: on {students} held-out students its ROC-AUC is {new:.3f} and the last model's was {old:.3f}."
    )
    typer.echo("A running server takes it up within a minute.")


def remove(name: ClassName, database: DatabaseOption = None) -> None:
    """Go back to the shipped fix-time model."""
    from unstuck.classroom.alerts import installed
    from unstuck.classroom.classes import find_class

    with closing(open_database(database)) as db:
        removed = installed.uninstall(db, find_class(db, name).id)
    typer.echo("The class uses the shipped model again." if removed else "The class has no model of its own.")
