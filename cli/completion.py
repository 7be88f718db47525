"""`kgp completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import print_json

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@kgp.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@options.with_platform
def completion(platform: Platform, as_json: bool, shell: str) -> None:
    """Print a script that completes commands, options and saved queries.

    \b
    bash, in ~/.bashrc:  eval "$(kgp completion bash)"
    zsh, in ~/.zshrc:    eval "$(kgp completion zsh)"
    fish:                kgp completion fish > ~/.config/fish/completions/kgp.fish
    """
    script = _SHELLS[shell](click.get_current_context().find_root().command, {}, "kgp", "_KGP_COMPLETE").source()
    if as_json:
        print_json([{"shell": shell, "script": script}])
    else:
        click.echo(script)
