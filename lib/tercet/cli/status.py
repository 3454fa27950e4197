"""`tercet status`."""

from tercet.cli.console import StudyArgument, say


def status(study_path: StudyArgument) -> None:
    """Show which stages are fresh, which are stale and why. Starts nothing and changes no result."""
    from tercet.location import Location
    from tercet.pipeline.methods import stages_of
    from tercet.pipeline.plan import plan
    from tercet.store.lock import is_locked
    from tercet.store.manifest import MANIFEST, PROGRESS, read_manifest
    from tercet.store.scratch import sweep
    from tercet.study.load import load_study

    study = load_study(study_path)
    output = Location.of(study.output)
    sweep(output)
    steps, published = plan(study, stages_of(study)), read_manifest(output / MANIFEST)
    say(f"Output: {output}")
    if published:
        say(f"Last complete run: {(output / MANIFEST).info().mtime:%Y-%m-%d %H:%M} UTC")
    if running := is_locked(output):
        say("A run is writing there now.", style="yellow")
    elif (output / PROGRESS).exists():
        say("A run stopped part of the way. The next one resumes it.", style="yellow")

    pending = False
    for step in steps:
        name = step.stage.name
        if step.record is None:
            state = f"stale  {step.reason}" if step.wanted else "-      runs only on request"
        elif name in published and published[name].key == step.key:
            state = "fresh"
        else:
            state = "fresh  but not yet part of a complete run"
        pending |= step.wanted and state != "fresh"
        say(f"  {name:<12} {state}", style="yellow" if state.startswith("stale") else None)
    if not running:
        say("`tercet run` brings it up to date." if pending else "Everything is up to date.")
