"""How the checks of a translation grow with the text, on texts that patterns are apt to stumble over.

uv run python -m benchmarks.translation_checks
"""

import sys
from timeit import repeat

from readtrace.transcripts.checks.flags import check_translation

UNITS = ["no hay derrame derecho ni 3,5 cm, ", "No. ", "9", "a", ".", "1,", "no ", "ab "]
SHORT, LONG, MOST_GROWTH = 500, 5_000, 30  # the square would be 100


def seconds(unit, characters):
    text = unit * (characters // len(unit))
    return min(repeat(lambda: check_translation(text, text, "es"), number=1, repeat=5))


def main():
    growths = {unit: seconds(unit, LONG) / seconds(unit, SHORT) for unit in UNITS}
    for unit, growth in growths.items():
        print(f"{growth:5.1f} times as long for {LONG // SHORT} times as many of {unit!r}")
    if max(growths.values()) > MOST_GROWTH:
        sys.exit(f"Missed: the target is {MOST_GROWTH}.")


if __name__ == "__main__":
    main()
