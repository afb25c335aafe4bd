import Checker.Cards
import Checker.Position
/-!
# Tables that stay the same all through a game

A card lies *as dealt* if it has not moved, and lies on a card that is not its parent. It has then
had the same cards under it all along. A card *blocks* the cards under it, and the higher cards of
their suits: none of them can go home while it stays.
-/
namespace FreeCell

structure Deal where
  game : Game
  /-- The cards that may fill an empty column. -/
  fillers : Cards
  /-- For each card, those that it fits on. -/
  parents : Words
  /-- For each card, those that must be home before it is safe to send it home. -/
  needs : Words
  /-- For each card as dealt, the card that it lies on. -/
  under : Words
  /-- For each card as dealt, the cards that it blocks. -/
  blocked : Words
  /-- For each card, those that block it as dealt. -/
  blockers : Words
  /-- The cards that block themselves as dealt. -/
  doomed : Cards

/-- Whether card `c` can go to a cell, if these cards are in cells. -/
@[inline] def Deal.cellFor (deal : Deal) (inCells : Cards) (c : Nat) : Bool :=
  !has inCells c && size inCells < deal.game.cells

/-- Whether card `c` can go to an empty column, if these cards are on floors. -/
@[inline] def Deal.floorFor (deal : Deal) (onFloors : Cards) (c : Nat) : Bool :=
  has (deal.fillers &&& ~~~onFloors) c && size onFloors < deal.game.columns

/-- The card, those that fit on it, and those that fit on them. -/
def followers (game : Game) (c : Nat) : List Nat :=
  let children (d : Nat) := (List.range d).filter (Fits game · d)
  c :: children c ++ (children c).flatMap children

def blockedBy (p : Position) (c : Nat) : (fuel : Nat) → Cards
  | 0 => 0
  | fuel + 1 => match p c with
    | .on d => andHigher d ||| blockedBy p d fuel
    | _ => 0

def Deal.of (game : Game) (p : Position) : Deal :=
  let blocked := tabulate (blockedBy p · 52)
  { game, blocked
    fillers := cardsWhere (Fills game ·) 52
    parents := tabulate fun c => cardsWhere (Fits game c ·) 52
    needs := tabulate fun c =>
      let followers := followers game c
      cardsWhere (fun d => followers.any fun x => d < x ∧ d % 4 = x % 4) 52
    under := tabulate fun c => match p c with | .on d => only d | _ => 0
    blockers := tabulate fun e => cardsWhere (fun c => has (word blocked c) e) 52
    doomed := cardsWhere (fun c => has (word blocked c) c) 52 }

end FreeCell
