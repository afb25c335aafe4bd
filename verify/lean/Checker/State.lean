import Checker.Deal
/-! # A position as sets of cards, and its moves -/
namespace FreeCell

structure State where
  /-- The cards as dealt, on their first and second parents, on floors and in cells. -/
  (dealt on1 on2 floor cell : Cards)
  /-- The cards that are not home. -/
  inPlay : Cards
  /-- Those of them with no card on them. -/
  free : Cards

def State.of (inSuit : Bool) (p : Position) : State where
  dealt := cardsWhere (fun c => match p c with
    | .on d => d ≠ parent1 inSuit c ∧ (inSuit ∨ d ≠ parent2 c)
    | _ => false) 52
  on1 := cardsWhere (fun c => p c = .on (parent1 inSuit c)) 52
  on2 := cardsWhere (fun c => !inSuit ∧ p c = .on (parent2 c)) 52
  floor := cardsWhere (p · = .floor) 52
  cell := cardsWhere (p · = .cell) 52
  inPlay := cardsWhere (p · ≠ .home) 52
  free := cardsWhere (fun c => p c ≠ .home ∧ ∀ x ∈ List.range 52, p x ≠ .on c) 52

@[inline] def State.same (s t : State) : Bool :=
  s.dealt == t.dealt && s.on1 == t.on1 && s.on2 == t.on2 && s.floor == t.floor &&
    s.cell == t.cell && s.inPlay == t.inPlay && s.free == t.free

/-- The cards that can go home now. -/
@[inline] def State.ready (s : State) : Cards := s.free &&& ~~~(s.inPlay <<< 4)

/-- The card that `c` lies on, as a set of one card or none. -/
@[inline] def State.under (deal : Deal) (s : State) (c : Nat) : Cards :=
  if has s.dealt c then word deal.under c
  else if has s.on1 c then only (parent1 deal.inSuit c)
  else if has s.on2 c then only (parent2 c) else 0

/-! Whether a free card can go on its first parent, and on its second. -/

@[inline] def State.canParent1 (deal : Deal) (s : State) (c : Nat) : Bool :=
  has (s.free &&& ~~~s.cell) (parent1 deal.inSuit c)
@[inline] def State.canParent2 (deal : Deal) (s : State) (c : Nat) : Bool :=
  !deal.inSuit && has (s.free &&& ~~~s.cell) (parent2 c)

/-- Takes a free card off the board, which is all that sending it home does. -/
@[inline] def State.remove (deal : Deal) (s : State) (c : Nat) : State :=
  let others := ~~~only c
  ⟨s.dealt &&& others, s.on1 &&& others, s.on2 &&& others, s.floor &&& others, s.cell &&& others,
    s.inPlay &&& others, (s.free &&& others) ||| s.under deal c⟩

/-! These four put down a card that has been removed. -/

@[inline] def State.toCell (s : State) (c : Nat) : State :=
  { s with cell := s.cell ||| only c, inPlay := s.inPlay ||| only c, free := s.free ||| only c }
@[inline] def State.toFloor (s : State) (c : Nat) : State :=
  { s with floor := s.floor ||| only c, inPlay := s.inPlay ||| only c, free := s.free ||| only c }
@[inline] def State.toParent1 (deal : Deal) (s : State) (c : Nat) : State :=
  { s with on1 := s.on1 ||| only c, inPlay := s.inPlay ||| only c,
           free := (s.free ||| only c) &&& ~~~only (parent1 deal.inSuit c) }
@[inline] def State.toParent2 (s : State) (c : Nat) : State :=
  { s with on2 := s.on2 ||| only c, inPlay := s.inPlay ||| only c,
           free := (s.free ||| only c) &&& ~~~only (parent2 c) }

def State.sendSafeCards (deal : Deal) (s : State) (untried : Cards) : (fuel : Nat) → State
  | 0 => s
  | fuel + 1 =>
    if untried = 0 then s else
    let c := lowest untried
    if has s.free c && word deal.needs c &&& s.inPlay == 0 then
      (s.remove deal c).sendSafeCards deal (s.remove deal c).ready fuel
    else s.sendSafeCards deal (dropLowest untried) fuel

/-- Sends safe cards home until none is left. -/
@[inline] def State.settle (deal : Deal) (s : State) : State := s.sendSafeCards deal s.ready 512

end FreeCell
