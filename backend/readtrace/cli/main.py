"""The `readtrace` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import typer

from readtrace.cli import (
    agreement,
    bridge,
    data,
    demo,
    export,
    fixations,
    model_reads,
    models,
    narratives,
    protocols,
    serve,
    transcribe,
    upkeep,
    users,
    worker,
)
from readtrace.cli.output import err
from readtrace.core.errors import ReadtraceError
from readtrace.core.garbage import start_and_end_quickly
from readtrace.core.logs import configure_logs

app = typer.Typer(
    help="Collect how radiologists reason. For research, not diagnosis.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(worker.worker)
app.command()(serve.migrate)
app.command("import")(data.import_)
app.command("import-reads")(narratives.import_reads)
app.command("import-model-reads")(model_reads.import_model_reads)
app.command()(transcribe.transcribe)
app.command()(fixations.fixations)
app.command()(agreement.agreement)
app.command()(bridge.bridge)
app.command()(data.reprocess)
app.command()(export.export)
app.command()(upkeep.backup)
app.command()(upkeep.restore)
app.command()(upkeep.check)
app.add_typer(data.project, name="project")
app.add_typer(protocols.protocol, name="protocol")
app.add_typer(models.models, name="models")
app.add_typer(users.user, name="user")


def main() -> None:
    start_and_end_quickly()
    configure_logs(service=False)
    try:
        app()
    except (ReadtraceError, OSError) as error:
        err.print(f"Error: {error}", style="red")
        raise SystemExit(1) from None
