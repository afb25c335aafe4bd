import Checker.State
import Checker.Ways
/-!
# Sets of positions that leave open which of four parents a card lies on

These are the members of a loss of format 8. A member says which cards lie on parents, and has a set
of ways for each rank. It stands for every position in which each rank's cards keep to one of them.
-/
namespace FreeCell

structure Matchings where
  (dealt built floor cell inPlay : Cards)
  /-- The cards that have a card as dealt on them. -/
  buried : Cards
  /-- Word `r` has the ways in which the cards of rank `r - 1` may lie on those of rank `r`. -/
  ways : Words

/-- Whether each of the built cards under rank `r` lies where way `k` puts it. -/
def Keeps (p : Position) (built : Cards) (r k : Nat) : Prop :=
  ∀ c < 52, has built c → c / 4 + 1 = r → p c = .on (4 * r + way k (c % 4))

instance : Decidable (Keeps p built r k) := inferInstanceAs (Decidable (∀ c < 52, _))

def Matchings.of (game : Game) (p : Position) : Matchings :=
  let s := State.of game p
  { s with buried := s.buried p
           ways := tabulate fun r => cardsWhere (Keeps p s.built r ·) 24 }

/-- Whether each rank has a way, as it has for a real position. Testing that spares a proof. -/
def Matchings.hasWays (s : Matchings) : Bool := (List.range 14).all (word s.ways · != 0)

/-- The ways in which no built card lies on card `d`. -/
@[inline] def Matchings.baring (s : Matchings) (d : Nat) : Cards :=
  lookUp missing (suitsAt (s.built <<< 4) (d / 4)) (d % 4)

/-- The cards that are free unless a built card lies on them. -/
@[inline] def Matchings.unburied (s : Matchings) : Cards := s.inPlay &&& ~~~s.buried

/-- The cards that are next in their suits, or home. -/
@[inline] def Matchings.due (s : Matchings) : Cards := ~~~(s.inPlay <<< 4)

@[inline] def Matchings.setWays (s : Matchings) (r : Nat) (ways : Cards) : Matchings :=
  { s with ways := s.ways.setIfInBounds r ways.toNat }

/-- Takes a free card off the board, which is all that sending it home does. -/
@[inline] def Matchings.remove (deal : Deal) (s : Matchings) (c : Nat) : Matchings :=
  let others := ~~~only c
  ⟨s.dealt &&& others, s.built &&& others, s.floor &&& others, s.cell &&& others,
    s.inPlay &&& others, s.buried &&& ~~~(if has s.dealt c then word deal.under c else 0), s.ways⟩

/-- Puts down a card that has been removed, in the place named. -/
@[inline] def Matchings.put (s : Matchings) (c : Nat) (built floor cell : Bool := false) :
    Matchings :=
  let add (named : Bool) (cards : Cards) := if named then cards ||| only c else cards
  { s with built := add built s.built, floor := add floor s.floor, cell := add cell s.cell,
           inPlay := s.inPlay ||| only c }

/-- The ways that are left if a card that has been removed goes on a parent. The other cards of its
rank stay where they may be, and it takes any parent that they leave. -/
@[inline] def Matchings.waysToBuild (s : Matchings) (c : Nat) : Cards :=
  let r := c / 4 + 1
  let landing := lookUp sending (suitsAt (s.unburied &&& ~~~s.cell) r) (c % 4)
  if landing = 0 then 0 else landing &&& widen (word s.ways r) (suitsAt (s.built <<< 4) r) 0 24

def Matchings.sendSafeCards (deal : Deal) (s : Matchings) (untried : Cards) :
    (fuel : Nat) → Matchings
  | 0 => s
  | fuel + 1 =>
    if untried = 0 then s else
    let c := lowest untried
    if word deal.needs c &&& s.inPlay == 0 && has s.unburied c &&
        isSubset (word s.ways (c / 4)) (s.baring c) then
      let rest := s.remove deal c
      rest.sendSafeCards deal (rest.unburied &&& rest.due) fuel
    else s.sendSafeCards deal (dropLowest untried) fuel

/-- Sends home the safe cards that are free in every way, until none is left. -/
@[inline] def Matchings.settle (deal : Deal) (s : Matchings) : Matchings :=
  s.sendSafeCards deal (s.unburied &&& s.due) 512

/-- Whether the result of each move of the unburied card `c` passes the test. -/
@[inline] def Matchings.allMovesOf (deal : Deal) (s : Matchings) (test : Matchings → Bool)
    (c : Nat) : Bool :=
  let bare := word s.ways (c / 4) &&& s.baring c
  if bare = 0 then true else
  let lifted := (s.setWays (c / 4) bare).remove deal c
  let onParent := lifted.waysToBuild c
  (!has s.due c || test lifted) &&
  (!deal.cellFor s.cell c || test (lifted.put c (cell := true))) &&
  (!deal.floorFor s.floor c || test (lifted.put c (floor := true))) &&
  (onParent == 0 || test ((lifted.setWays (c / 4 + 1) onParent).put c (built := true)))

end FreeCell
