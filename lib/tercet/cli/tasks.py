"""The command that lists the ready tasks, cohorts and scores."""

import textwrap

from tercet.cli.console import say

_WIDTH = 100
_NAME_WIDTH = 24


def _entry(name: str, *lines: str) -> None:
    wrapped = [part for line in lines for part in textwrap.wrap(line, _WIDTH - _NAME_WIDTH)]
    say(f"  {name} ".ljust(_NAME_WIDTH) + ("\n" + " " * _NAME_WIDTH).join(wrapped))


def tasks() -> None:
    """List the ready tasks, cohorts and scores."""
    from tercet.expressions.vocabulary import built_in_definitions, definitions_in
    from tercet.study.task import TaskSettings, ready_tasks

    definitions = built_in_definitions()

    def label(name: str) -> str:
        return (name in definitions and definitions[name].label) or name

    say("Tasks. Write `task: NAME` in a study, or start one with `tercet init KIND DATA --task NAME`.\n", style="bold")
    for name in ready_tasks():
        task = TaskSettings.model_validate(name)
        _entry(name, str(task.description), f"Compared with: {', '.join(map(label, task.comparators))}.")
    say("\nCohorts. Name one under `task.where`, or under `task.hindsight` to use the whole stay.\n", style="bold")
    for name in definitions_in("cohorts"):
        _entry(name, label(name))
    say("\nScores. Use one in any expression, such as a feature or a comparator.\n", style="bold")
    for name in sorted(name for name, definition in definitions.items() if definition.citation):
        _entry(name, label(name))
