"""The stage `report` of the alerts method."""

from tercet.alerts.report import alerts_report
from tercet.pipeline.context import Context


def run(context: Context) -> None:
    alerts_report(context.study, context.run).write(context.folder("report") / "report.html")
