"""The stage `report` of the alerts method."""

from tercet.pipeline.context import Context
from tercet.report.alerts import alerts_report


def run(context: Context) -> None:
    alerts_report(context.study, context.run).write(context.folder("report") / "report.html")
