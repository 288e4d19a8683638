"""What a reader of the scores should know about the user's table, in plain sentences."""

from mlcore import words
from mlcore.analysis.leaks import leak_kind
from mlcore.data.copies import Copies
from mlcore.errors import quoted
from mlcore.scene import sources
from mlcore.scene.scene import Scene


def table_notes(scene: Scene) -> list[str]:
    """Empty, unless the scene's samples come of a user's table."""
    if scene.samples is None or scene.samples.table is None:
        return []

    def notes() -> list[str]:
        every = gaps_note(scene), unlabelled_note(scene), copies_note(scene), leak_note(scene)
        return list(filter(None, every))

    return list(scene.samples.memo("notes", (scene.features, scene.gaps), notes))


def first_notice(scene: Scene) -> str:
    """What to say as soon as a table's columns are put to use."""
    return f"{gaps_note(scene)} {leak_note(scene)}".strip()


def gaps_note(scene: Scene) -> str:
    """Which features have gaps, and what becomes of their rows."""
    samples, features = sources.samples_of(scene), sources.features_of(scene)
    counts = samples.gaps.sum(axis=0).tolist()
    gappy = sorted((at for at in features if counts[at]), key=lambda at: -counts[at])
    if not gappy:
        return ""
    worst, *others = gappy
    parts = [f"{quoted(samples.names[worst])} is missing in {words.counted(counts[worst], 'row')}"]
    parts += [f"{quoted(samples.names[at])} in {counts[at]:,}" for at in others[:3]]
    if others[3:]:
        parts.append(f"{words.counted(len(others[3:]), 'more feature')} in some")
    if scene.gaps == "drop":
        dropped = int(sources.dropped_mask(scene).sum())
        verb = "is" if dropped == 1 else "are"
        return f"{words.listed(parts)}. So {dropped:,} of {len(samples):,} rows {verb} left out."
    kinds = {bool(samples.columns[at].levels) for at in gappy}
    fills = {
        False: "a missing number is filled with the median of the training rows",
        True: "a missing category counts as one more category",
    }
    how = ", and ".join(fills[kind] for kind in sorted(kinds))
    return f"{words.listed(parts)}. {how.capitalize()}."


def unlabelled_note(scene: Scene) -> str:
    samples = sources.samples_of(scene)
    if not (count := len(samples.table or samples) - len(samples)):
        return ""
    has, verb = ("has", "is") if count == 1 else ("have", "are")
    return f"{words.counted(count, 'row')} {has} no {quoted(samples.target)}, and {verb} left out."


def copies_note(scene: Scene) -> str:
    if not (count := Copies.of(sources.samples_of(scene)).count):
        return ""
    repeat = "1 row repeats" if count == 1 else f"{count:,} rows repeat"
    return (
        f"{repeat} another row's features. Such copies stay together, all in training or all in "
        "the test."
    )


def leaks(scene: Scene) -> list[int]:
    """The features in use that give the label away."""
    return [at for at in sources.features_of(scene) if leak_kind(sources.samples_of(scene), at)]


def leak_note(scene: Scene) -> str:
    samples = sources.samples_of(scene)
    if not (found := leaks(scene)):
        return ""
    names = words.listed([quoted(samples.names[at]) for at in found], 4)
    if len(found) > 1:
        how, advice = "each alone", "Leave out any that"
    else:
        by_gaps = leak_kind(samples, found[0]) == "gaps"
        how, advice = "whether it is missing" if by_gaps else "it alone", "Leave it out if it"
    return (
        f"{names} may reveal the label (data leakage): {how} predicts {quoted(samples.target)} "
        f"almost perfectly. {advice} would not be known for a new row."
    )
