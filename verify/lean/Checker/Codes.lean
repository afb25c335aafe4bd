import Checker.State
import Checker.Twins
/-!
# Sets of positions that leave open which parent a card lies on

These are the members of a loss of format 4, where a card has at most two parents. A member gives
each card a *code*, which allows it one place, or either of its parents. It stands for every
position that keeps to those places.
-/
namespace FreeCell

/-- The places that each card is allowed. A card may be in both `on1` and `on2`. -/
structure Codes where
  (dealt on1 on2 floor cell inPlay : Cards)
  /-- The cards that have a card as dealt on them. -/
  buried : Cards

@[inline] def Deal.inSuit (deal : Deal) : Bool := deal.game.build matches .suit

def Codes.of (deal : Deal) (p : Position) : Codes :=
  let s := State.of deal.game p
  { s with buried := s.buried p
           on1 := cardsWhere (fun c => p c = .on (parent1 deal.inSuit c)) 52
           on2 := cardsWhere (fun c => !deal.inSuit ∧ p c = .on (parent2 c)) 52 }

/-- The cards that lie on a parent. -/
@[inline] def Codes.built (s : Codes) : Cards := s.on1 ||| s.on2

/-- Whether `t` allows every place that `s` does. -/
@[inline] def Codes.within (s t : Codes) : Bool :=
  s.dealt == t.dealt && s.floor == t.floor && s.cell == t.cell && s.inPlay == t.inPlay &&
    s.buried == t.buried && s.built == t.built && isSubset s.on1 t.on1 && isSubset s.on2 t.on2

/-- The cards on which no card is allowed. -/
@[inline] def Codes.surelyFree (deal : Deal) (s : Codes) : Cards :=
  s.inPlay &&& ~~~(s.buried ||| parents1 deal.inSuit s.on1 ||| parents2 s.on2)

/-- Leaves out a card that is some card's only place, or whose two children both lie on parents. -/
@[inline] def Codes.maybeFree (deal : Deal) (s : Codes) : Cards :=
  let onlyPlaces :=
    s.buried ||| parents1 deal.inSuit (s.on1 &&& ~~~s.on2) ||| parents2 (s.on2 &&& ~~~s.on1)
  let bothTaken := if deal.inSuit then 0 else parents1 false s.built &&& parents2 s.built
  s.inPlay &&& ~~~(onlyPlaces ||| bothTaken)

/-- The cards that are next in their suits, or home. -/
@[inline] def Codes.due (s : Codes) : Cards := ~~~(s.inPlay <<< 4)

/-- Stops allowing the children of card `d` on it. -/
@[inline] def Codes.keepOff (deal : Deal) (s : Codes) (d : Nat) : Codes :=
  { s with on1 := s.on1 &&& ~~~children1 deal.inSuit (only d),
           on2 := s.on2 &&& ~~~children2 (only d) }

/-- Takes a free card off the board, which is all that sending it home does. -/
@[inline] def Codes.remove (deal : Deal) (s : Codes) (c : Nat) : Codes :=
  let others := ~~~only c
  ⟨s.dealt &&& others, s.on1 &&& others, s.on2 &&& others, s.floor &&& others, s.cell &&& others,
    s.inPlay &&& others, s.buried &&& ~~~(if has s.dealt c then word deal.under c else 0)⟩

/-- Puts down a card that has been removed, and allows it the places named. -/
@[inline] def Codes.put (s : Codes) (c : Nat) (on1 on2 floor cell : Bool := false) : Codes :=
  let add (allowed : Bool) (cards : Cards) := if allowed then cards ||| only c else cards
  { s with on1 := add on1 s.on1, on2 := add on2 s.on2, floor := add floor s.floor,
           cell := add cell s.cell, inPlay := s.inPlay ||| only c }

/-- Puts it on each parent that may be free. If there is just one, other cards keep off it. -/
@[inline] def Codes.build (deal : Deal) (s : Codes) (c : Nat) : Codes :=
  let targets := s.maybeFree deal &&& ~~~s.cell
  let on1 := has targets (parent1 deal.inSuit c)
  let on2 := !deal.inSuit && has targets (parent2 c)
  if on1 && on2 then s.put c true true
  else (s.keepOff deal (if on1 then parent1 deal.inSuit c else parent2 c)).put c on1 on2

@[inline] def Codes.surelyReady (deal : Deal) (s : Codes) : Cards := s.surelyFree deal &&& s.due

def Codes.sendSafeCards (deal : Deal) (s : Codes) (untried : Cards) : (fuel : Nat) → Codes
  | 0 => s
  | fuel + 1 =>
    if untried = 0 then s else
    let c := lowest untried
    if has (s.surelyFree deal) c && word deal.needs c &&& s.inPlay == 0 then
      (s.remove deal c).sendSafeCards deal ((s.remove deal c).surelyReady deal) fuel
    else s.sendSafeCards deal (dropLowest untried) fuel

/-- Sends safe cards home until none is left. -/
@[inline] def Codes.settle (deal : Deal) (s : Codes) : Codes :=
  s.sendSafeCards deal (s.surelyReady deal) 512

/-- Whether card `c` might go on a parent that it is not allowed on already. -/
@[inline] def Codes.hasNewParent (deal : Deal) (s : Codes) (c : Nat) : Bool :=
  let targets := s.maybeFree deal &&& ~~~s.cell
  (has targets (parent1 deal.inSuit c) && !has (s.on1 &&& ~~~s.dealt) c) ||
    (!deal.inSuit && has targets (parent2 c) && !has (s.on2 &&& ~~~s.dealt) c)

/-- Whether the result of each move of card `c` passes the test. A move to a place that the card is
allowed already is left out, since `s` itself stands for the position after it. -/
@[inline] def Codes.allMovesOf (deal : Deal) (s : Codes) (test : Codes → Bool) (c : Nat) : Bool :=
  let lifted := (s.keepOff deal c).remove deal c
  (!has s.due c || test lifted) &&
  (!deal.cellFor s.cell c || test (lifted.put c (cell := true))) &&
  (!deal.floorFor s.floor c || test (lifted.put c (floor := true))) &&
  (!s.hasNewParent deal c || test (lifted.build deal c))

end FreeCell
