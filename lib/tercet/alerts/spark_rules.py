"""Rules as Spark expressions, for trying them on an `incidents` table of any size."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, functions

from tercet.alerts.rules import CONTACT, RuleSet


class ColumnEngine:
    """Measures in the map column `measures`. Names from a rule file only ever become literals."""

    def measure(self, name: str) -> Column:
        value = functions.try_element_at(functions.col("measures"), functions.lit(name))
        return functions.when(~functions.isnan(value), value)  # Spark takes NaN to be above every number.

    def or_else(self, values: Column, default: float) -> Column:
        return functions.coalesce(values, functions.lit(default))

    def flag(self, holds: Column) -> Column:
        return functions.when(holds, 1).otherwise(0)

    def greatest(self, values: Sequence[Column], floor: int) -> Column:
        return functions.greatest(functions.lit(floor), *values)


def apply_rules(incidents: DataFrame, rules: RuleSet) -> DataFrame:
    """The incidents with the `rule_level`, `rule_alert` and `rules` that these rules give."""
    level, fired = rules.compile(ColumnEngine())
    names = [functions.when(flag == 1, functions.lit(rule.name)) for flag, rule in zip(fired, rules.rules, strict=True)]
    return incidents.withColumns(
        {"rule_level": level, "rule_alert": level >= CONTACT, "rules": functions.concat_ws("; ", *names)}
    )
