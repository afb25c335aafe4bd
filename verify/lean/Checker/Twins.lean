import Checker.Cards
/-!
# The two parents of a card, where columns build by colour

Flipping either of the two low bits of a suit changes its colour. Where columns build in suit, the
first parent is the only one.
-/
namespace FreeCell

@[inline] def parent1 (inSuit : Bool) (c : Nat) : Nat := if inSuit then c + 4 else (c + 4) ^^^ 1
@[inline] def parent2 (c : Nat) : Nat := (c + 4) ^^^ 2

/-- The cards whose first parent is in the set. -/
@[inline] def children1 (inSuit : Bool) (cards : Cards) : Cards :=
  if inSuit then cards >>> (4 : Cards)
  else ((cards >>> (5 : Cards)) &&& (clubs ||| hearts)) |||
    ((cards >>> (3 : Cards)) &&& (diamonds ||| spades))

/-- The cards whose second parent is in the set. -/
@[inline] def children2 (cards : Cards) : Cards :=
  ((cards >>> (6 : Cards)) &&& (clubs ||| diamonds)) |||
    ((cards >>> (2 : Cards)) &&& (hearts ||| spades))

/-- The first parents of the cards. -/
@[inline] def parents1 (inSuit : Bool) (cards : Cards) : Cards :=
  if inSuit then cards <<< (4 : Cards)
  else ((cards &&& (clubs ||| hearts)) <<< (5 : Cards)) |||
    ((cards &&& (diamonds ||| spades)) <<< (3 : Cards))

/-- The second parents of the cards. -/
@[inline] def parents2 (cards : Cards) : Cards :=
  ((cards &&& (clubs ||| diamonds)) <<< (6 : Cards)) |||
    ((cards &&& (hearts ||| spades)) <<< (2 : Cards))

end FreeCell
