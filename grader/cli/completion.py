"""`grade completion`."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(click_context: click.Context, shell: str) -> None:
    """Print a script that completes commands and lessons.

    \b
    bash, zsh:  eval "$(grade completion bash)"
    fish:       grade completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    print(completer(click_context.find_root().command, {}, "grade", "_GRADE_COMPLETE").source())
