import Checker.Deal
/-! # A position as sets of cards, and its moves -/
namespace FreeCell

structure State where
  /-- The cards as dealt, on parents, on floors and in cells. -/
  (dealt built floor cell : Cards)
  /-- Which parent each built card lies on, as in `parentOf`. -/
  (low high : Cards)
  /-- The cards that are not home. -/
  inPlay : Cards
  /-- Those of them with no card on them. -/
  free : Cards

/-! Whether the suits of two cards differ in the low bit, and in the high bit. -/

@[inline] def differLow (c d : Nat) : Bool := (c ^^^ d) &&& 1 != 0
@[inline] def differHigh (c d : Nat) : Bool := (c ^^^ d) &&& 2 != 0

/-- The cards that lie on a card, where the two pass the test. -/
def cardsOn (p : Position) (test : Nat → Nat → Bool) : Cards :=
  cardsWhere (fun c => match p c with | .on d => test c d | _ => false) 52

def State.of (game : Game) (p : Position) : State where
  dealt := cardsOn p fun c d => ¬ Fits game c d
  built := cardsOn p fun c d => Fits game c d
  low := cardsOn p fun c d => Fits game c d && differLow c d
  high := cardsOn p fun c d => Fits game c d && differHigh c d
  floor := cardsWhere (p · = .floor) 52
  cell := cardsWhere (p · = .cell) 52
  inPlay := cardsWhere (p · ≠ .home) 52
  free := cardsWhere (fun c => p c ≠ .home ∧ ∀ x ∈ List.range 52, p x ≠ .on c) 52

@[inline] def State.same (s t : State) : Bool :=
  s.dealt == t.dealt && s.built == t.built && s.floor == t.floor && s.cell == t.cell &&
    s.low == t.low && s.high == t.high && s.inPlay == t.inPlay && s.free == t.free

/-- The cards that can go home now. -/
@[inline] def State.ready (s : State) : Cards := s.free &&& ~~~(s.inPlay <<< 4)

/-- The card that `c` lies on, as a set of one card or none. -/
@[inline] def State.under (deal : Deal) (s : State) (c : Nat) : Cards :=
  if has s.dealt c then word deal.under c
  else if has s.built c then only (parentOf s.low s.high c) else 0

/-- The cards under those that lie as dealt. -/
def State.buried (s : State) (p : Position) : Cards :=
  cardsWhere (fun d => ∃ c ∈ List.range 52, has s.dealt c ∧ p c = .on d) 52

/-- The cards that a free card can go on. -/
@[inline] def State.freeParents (deal : Deal) (s : State) (c : Nat) : Cards :=
  word deal.parents c &&& s.free &&& ~~~s.cell

/-- Takes a free card off the board, which is all that sending it home does. -/
@[inline] def State.remove (deal : Deal) (s : State) (c : Nat) : State :=
  let others := ~~~only c
  ⟨s.dealt &&& others, s.built &&& others, s.floor &&& others, s.cell &&& others,
    s.low &&& others, s.high &&& others, s.inPlay &&& others,
    (s.free &&& others) ||| s.under deal c⟩

/-! These three put down a card that has been removed. -/

@[inline] def State.toCell (s : State) (c : Nat) : State :=
  { s with cell := s.cell ||| only c, inPlay := s.inPlay ||| only c, free := s.free ||| only c }
@[inline] def State.toFloor (s : State) (c : Nat) : State :=
  { s with floor := s.floor ||| only c, inPlay := s.inPlay ||| only c, free := s.free ||| only c }
@[inline] def State.toParent (s : State) (c d : Nat) : State :=
  let mark (differs : Bool) (cards : Cards) :=
    if differs then cards ||| only c else cards &&& ~~~only c
  { s with built := s.built ||| only c, inPlay := s.inPlay ||| only c,
           low := mark (differLow c d) s.low, high := mark (differHigh c d) s.high,
           free := (s.free ||| only c) &&& ~~~only d }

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
