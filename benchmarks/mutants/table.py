"""Count what became of the mutants, and set it out as a table."""

from collections import Counter
from collections.abc import Sequence

from .equivalents import Listed
from .trials import Fate, Trial

HIDDEN_GOAL = 0.97
PUBLIC_GOAL = 0.95

_ROW = "{:<15}{:>8}{:>6}{:>6}{:>10}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{:>9}{:>7}"
HEADING = """\
                                                                  raw     raw   quiet   quiet
chapter         mutants  same  free survivors  hidden  public  hidden  public  hidden  public\
  stopped  CPU s"""


def count(trials: Sequence[Trial], listed: Listed) -> Counter[str]:
    counts: Counter[str] = Counter(mutants=len(trials))
    for trial in trials:
        if trial.survived and (kind := listed.get((trial.exercise, trial.change))):
            counts[kind] += 1
            continue
        fates = {trial.public, trial.hidden}
        quiet = fates.isdisjoint({Fate.RAISED, Fate.STOPPED})
        counts.update(
            changed=1,
            survivors=trial.survived,
            hidden=trial.hidden.caught,
            public=trial.public.caught,
            quiet=quiet,
            quiet_hidden=quiet and trial.hidden.caught,
            quiet_public=quiet and trial.public.caught,
            stopped=Fate.STOPPED in fates,
        )
    return counts


def meets_goals(counts: Counter[str]) -> bool:
    goals = {"hidden": HIDDEN_GOAL, "public": PUBLIC_GOAL}
    return all(counts[key] >= goal * counts["changed"] for key, goal in goals.items())


def row(label: str, counts: Counter[str], cpu_seconds: float) -> str:
    shares = [
        f"{counts[prefix + key] / counts[whole]:.1%}" if counts[whole] else "-"
        for prefix, whole in (("", "changed"), ("", "mutants"), ("quiet_", "quiet"))
        for key in ("hidden", "public")
    ]
    numbers = [counts[name] for name in ("mutants", "same", "free", "survivors")]
    return _ROW.format(label, *numbers, *shares, counts["stopped"], round(cpu_seconds))
