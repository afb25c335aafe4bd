import Rules
/-!
# Positions

A position says what each card lies on, so cells have no order, and neither have columns. Here and
in the rest of the checker, a card is the number 4 × rank + suit.
-/
namespace FreeCell

inductive Place | on (card : Nat) | floor | cell | home
  deriving DecidableEq

abbrev Position := Nat → Place

/-- The rules, with the numbers of cells and columns. -/
structure Game extends Rules where
  (cells columns : Nat)

def Board.game (board : Board) (rules : Rules) : Game :=
  ⟨rules, board.cells.length, board.columns.length⟩

/-- Card `c` may be built on card `d`, which is then a *parent* of it. Suits 1 and 2 are red. -/
def Fits (game : Game) (c d : Nat) : Prop :=
  d / 4 = c / 4 + 1 ∧ (game.build = .suit → c % 4 = d % 4) ∧
    (game.build = .colour → (c % 4 = 1 ∨ c % 4 = 2 ↔ d % 4 = 0 ∨ d % 4 = 3))

/-- Card `c` may go to an empty column. -/
def Fills (game : Game) (c : Nat) : Prop :=
  game.fill = .any ∨ (game.fill = .kings ∧ c / 4 + 1 = game.ranks)

instance : Decidable (Fits game c d) := inferInstanceAs (Decidable (_ ∧ _))
instance : Decidable (Fills game c) := inferInstanceAs (Decidable (_ ∨ _))

def Suit.number : Suit → Nat | .clubs => 0 | .diamonds => 1 | .hearts => 2 | .spades => 3
def Card.number (card : Card) : Nat := 4 * card.rank + card.suit.number
def Suit.all : List Suit := [.clubs, .diamonds, .hearts, .spades]

/-- The place of a card that is put on this column. -/
def placeOn : List Card → Place
  | [] => .floor
  | below :: _ => .on below.number

def placeIn (c : Nat) : List Card → Option Place
  | [] => none
  | card :: rest => if card.number = c then some (placeOn rest) else placeIn c rest

def Board.position (board : Board) : Position := fun c =>
  if 52 ≤ c then .home
  else if board.cells.any (·.any (·.number = c)) then .cell
  else (board.columns.findSome? (placeIn c)).getD .home

/-- The position has this column's cards on one another. -/
def HasColumn (p : Position) : List Card → Prop
  | [] => True
  | card :: rest => p card.number = placeOn rest ∧ HasColumn p rest

instance HasColumn.decidable (p : Position) : ∀ column, Decidable (HasColumn p column)
  | [] => isTrue trivial
  | _ :: rest => have := HasColumn.decidable p rest; inferInstanceAs (Decidable (_ ∧ _))

/-- Whether the board has each card of the deck that is not home, once, and no other card. -/
def Board.hasWholeDeck (board : Board) (rules : Rules) : Bool :=
  decide board.cards.Nodup &&
  board.cards.all (fun card => board.home card.suit ≤ card.rank ∧ card.rank < rules.ranks) &&
  Suit.all.all fun suit => (List.range rules.ranks).all fun rank =>
    rank < board.home suit ∨ ⟨rank, suit⟩ ∈ board.cards

/-- Whether `Board.position` has done its job. Testing that is shorter than proving it. -/
def Board.matchesPosition (board : Board) : Bool :=
  let p := board.position
  board.cells.all (·.all fun card => p card.number = .cell) &&
  decide (∀ column ∈ board.columns, HasColumn p column) &&
  decide (∀ c ∈ List.range 52, p c ≠ .home → ∃ card ∈ board.cards, card.number = c) &&
  (List.range 52).all fun c => match p c with
    | .on d => p d ≠ .home && decide (∀ other ∈ List.range 52, p other = .on d → other = c)
    | _ => true

end FreeCell
