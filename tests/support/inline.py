from tercet.store.inline_workers import InlineWorkers

__all__ = ["InlineWorkers"]
