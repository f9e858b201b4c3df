from readtrace.core.logs import configure_logs

configure_logs(service=False)  # as the command does; structlog's own default prints everything, on stdout
