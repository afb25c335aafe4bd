"""Chooses the rules that a report is about, among those that a store holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from fewmoves.batch.records import Ablation, Variant
from fewmoves.cards.errors import InputError

# Rules that differ only in these are told apart by their defaults.
_MINOR_SETTINGS = ("ranks", "columns", "autoplay", "constraints", "without", "engine")


def choose_variant(stored: Sequence[Variant], named: Mapping[str, Any]) -> Variant:
    """Returns the one variant that the named settings can mean, and refuses to guess."""
    if not stored:
        return Variant.from_parameters(named)
    matching = [variant for variant in stored if not variant.conflicts_with(named)]
    meant = [variant for variant in matching if _needs_no_more(variant, named, stored)]
    if len(meant) == 1 and all(
        name in _MINOR_SETTINGS
        for other in matching
        for name in other.conflicts_with(meant[0].options())
    ):
        return meant[0]
    choices = "; ".join(_describe(variant, stored) for variant in stored)
    raise InputError(f"choose among the rules in the store: {choices}")


def choose_ablations(stored: Sequence[Variant], named: Mapping[str, Any]) -> list[Variant]:
    """Returns the variants of the one problem that is meant: all, unless an ablation is named."""
    if not stored:
        raise InputError("the store holds no deals")
    problems = list(dict.fromkeys(variant.without_ablation() for variant in stored))
    problem = choose_variant(
        problems, {k: v for k, v in named.items() if k not in Ablation._fields}
    )
    chosen = [v for v in stored if v.without_ablation() == problem and not v.conflicts_with(named)]
    return sorted(chosen, key=lambda variant: variant.ablation) or [choose_variant(stored, named)]


def _describe(variant: Variant, stored: Sequence[Variant]) -> str:
    """Names the variant's settings, and each default that another variant of its game changes."""
    own = variant.rules.options() | {"autoplay": variant.autoplay}
    others = [each for each in stored if each.rules.game == variant.rules.game]
    differing = {name: own[name] for other in others for name in other.conflicts_with(own)}
    return ", ".join(f"{name} {value}" for name, value in (variant.settings() | differing).items())


def _needs_no_more(variant: Variant, named: Mapping[str, Any], stored: Sequence[Variant]) -> bool:
    """Whether each setting that is not named has its default, or the only value in the store."""
    game = variant.rules.game
    usual = Variant.from_parameters({"game": game, "metric": variant.metric}).options()
    usual |= {"game": "freecell", "metric": "cards"}
    # Each game has its own sizes, so those of other games are no alternatives.
    alternatives = [each.options() for each in stored if each.rules.game == game]
    alternatives += [{"game": each.rules.game} for each in stored]
    return all(
        name in named or all(other.get(name, value) == value for other in alternatives)
        for name, value in variant.options().items()
        if value != usual[name]
    )
