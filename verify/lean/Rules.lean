/-!
# The rules, and what a certificate claims

FreeCell and the other games of open columns, played one card at a time.
Read this file, and then `Theorems.lean`. Lean checks the rest.
-/
set_option autoImplicit false
namespace FreeCell

inductive Suit | clubs | diamonds | hearts | spades
  deriving DecidableEq

structure Card where
  rank : Nat  -- 0 is the ace, and 12 the king
  suit : Suit
  deriving DecidableEq

def Card.isRed (card : Card) : Bool := card.suit = .diamonds || card.suit = .hearts

inductive Build | colour | suit | rank
  deriving DecidableEq
inductive Fill | any | kings | none
  deriving DecidableEq

structure Rules where
  ranks : Nat  -- 13 in a full deck
  build : Build
  fill : Fill

/-- Whether a card may be put on a column. The kings are the highest rank of the deck. -/
def Rules.allow (rules : Rules) (card : Card) : List Card → Bool
  | [] => rules.fill = .any || (rules.fill = .kings && card.rank + 1 = rules.ranks)
  | below :: _ => card.rank + 1 = below.rank && match rules.build with
    | .colour => card.isRed != below.isRed
    | .suit => card.suit = below.suit
    | .rank => true

structure Board where
  columns : List (List Card)  -- each with its exposed card first
  cells : List (Option Card)
  home : Suit → Nat           -- how many cards are on each foundation

/-- The cards that are not home. -/
def Board.cards (board : Board) : List Card := board.cells.filterMap id ++ board.columns.flatten

inductive Pile | column (index : Nat) | cell (index : Nat) | foundation
  deriving DecidableEq

structure Move where
  source : Pile
  target : Pile

/-- Picks up a pile's exposed card. Here and below, `none` means that the rules forbid it. -/
def Board.take (board : Board) : Pile → Option (Card × Board)
  | .column i => match board.columns[i]? with
    | some (card :: rest) => some (card, { board with columns := board.columns.set i rest })
    | _ => none
  | .cell i => match board.cells[i]? with
    | some (some card) => some (card, { board with cells := board.cells.set i none })
    | _ => none
  | .foundation => none

/-- Puts a card down on a pile. -/
def Board.put (board : Board) (rules : Rules) (card : Card) : Pile → Option Board
  | .column i => board.columns[i]?.bind fun column =>
    if rules.allow card column then
      some { board with columns := board.columns.set i (card :: column) } else none
  | .cell i =>
    if board.cells[i]? = some none then
      some { board with cells := board.cells.set i (some card) } else none
  | .foundation =>
    let home suit := if suit = card.suit then board.home suit + 1 else board.home suit
    if board.home card.suit = card.rank then some { board with home } else none

def Board.play (board : Board) (rules : Rules) (move : Move) : Option Board :=
  if move.source = move.target then none
  else (board.take move.source).bind fun (card, rest) => rest.put rules card move.target

/-- Whether each move of a plan is legal, and at the end every card is home. -/
def wins (rules : Rules) (board : Board) : List Move → Bool
  | [] => board.cards.isEmpty
  | move :: plan => (board.play rules move).any fun next => wins rules next plan

structure Claim where
  rules : Rules
  board : Board
  lowerBound : Option Nat    -- `none` claims that no plan wins
  plan : Option (List Move)

/-- What it means for a claim to be true. -/
structure Claim.Holds (claim : Claim) : Prop where
  /-- The board has each card of the deck that is not home, once, and no other card. -/
  whole_deck : ∀ card : Card, claim.board.cards.count card =
    if claim.board.home card.suit ≤ card.rank ∧ card.rank < claim.rules.ranks then 1 else 0
  /-- The claim's plan, if it has one, wins. -/
  plan_wins : ∀ plan, claim.plan = some plan → wins claim.rules claim.board plan
  /-- If any plan wins, the claim has a lower bound, and the plan is no shorter than that. -/
  none_shorter : ∀ plan, wins claim.rules claim.board plan →
    ∃ bound, claim.lowerBound = some bound ∧ bound ≤ plan.length

end FreeCell
