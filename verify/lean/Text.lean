import Rules
/-!
# Claims as text

This is not proved. But the program prints the claim that it has checked, so a fault in reading
would show: only the printing must be trusted.
-/
namespace FreeCell

def rankNames := "A23456789TJQK".toList
def suitNames : List (Suit × Char) :=
  [(.clubs, 'C'), (.diamonds, 'D'), (.hearts, 'H'), (.spades, 'S')]

/-! ## Printing -/

def Card.name (card : Card) : String :=
  .ofList [rankNames.getD card.rank '?', (suitNames.lookup card.suit).getD '?']

/-- The board in fc-solve's format, with each column's buried card first. -/
def Board.lines (board : Board) : List String :=
  let foundation suit :=
    s!"{(suitNames.lookup suit).getD '?'}-{('0' :: rankNames).getD (board.home suit) '?'}"
  List.map " ".intercalate <|
    ("Foundations:" :: [Suit.hearts, .clubs, .diamonds, .spades].map foundation) ::
    ("Freecells:" :: board.cells.map fun cell => (cell.map Card.name).getD "-") ::
    board.columns.map fun column => ":" :: column.reverse.map Card.name

def Claim.lines (claim : Claim) : List String :=
  let building := match claim.rules.build with
    | .colour => "alternating colours" | .suit => "suit" | .rank => "any suit"
  let filler := match claim.rules.fill with
    | .any => "any card" | .kings => "only the highest rank" | .none => "no card"
  claim.board.lines ++ [
    s!"Rules: {claim.rules.ranks} ranks, one card a move, columns build in {building}, \
      and {filler} may fill an empty one.",
    match claim.plan with
    | some plan => s!"Valid: the plan wins in {plan.length} moves."
    | none => "No plan is claimed.",
    match claim.lowerBound with
    | some bound => s!"Valid: every solution has at least {bound} moves."
    | none => "Valid: there is no solution."]

/-! ## Reading -/

def readCard (name : String) : Option Card := do
  let [rank, suit] := name.toList | none
  return ⟨← rankNames.idxOf? rank, (← suitNames.find? (·.2 = suit)).1⟩

def pileNames : List (Pile × String) :=
  (.foundation, "F") :: (List.range 18).map (fun i => (.column i, toString (i + 1))) ++
    "ABCDEGIJKL".toList.mapIdx fun i letter => (.cell i, letter.toString)

/-- Every move, with its name: `1A`, `A3`, `10F`. After the tenth, columns need a dash: `1-12`. -/
def moveNames : List (Move × String) :=
  pileNames.flatMap fun (source, a) => pileNames.map fun (target, b) =>
    let dash := match source, target with
      | .column i, .column j => if max i j < 10 then "" else "-"
      | _, _ => ""
    (⟨source, target⟩, a ++ dash ++ b)

def buildNames : List (String × Build) := [("colour", .colour), ("suit", .suit), ("rank", .rank)]
def fillNames : List (String × Fill) := [("any", .any), ("kings", .kings), ("none", .none)]

/-- Reads `claim.txt`. The cards that it does not list are home. -/
def readClaim (text : String) : Option Claim := do
  let words line := (String.splitOn line " ").filter (· ≠ "")
  let ["lower_bound", bound] :: ["ranks", ranks] :: ["build", build] ::
      ["fill", fill] :: ["cells", cells] :: ["columns", width] ::
      ("in_cells" :: held) :: rest := ((text.splitOn "\n").map words).filter (· ≠ [])
    | none
  let (ranks, cells, width) := (← ranks.toNat?, ← cells.toNat?, ← width.toNat?)
  guard (held.length ≤ cells ∧ cells ≤ 52 ∧ width ≤ rest.length)
  let held ← held.mapM fun name => if name = "-" then some none else (readCard name).map some
  let columns ← (rest.take width).mapM fun
    | "column" :: names => names.reverse.mapM readCard
    | _ => none
  let plan ← match rest.drop width with
    | [] => some none
    | ["plan" :: names] =>
      (names.mapM fun name => (moveNames.find? (·.2 = name)).map (·.1)).map some
    | _ => none
  let board : Board := ⟨columns, held.rightpad cells none, fun _ => 0⟩
  return {
    rules := ⟨ranks, ← buildNames.lookup build, ← fillNames.lookup fill⟩
    board := { board with home := fun suit => ranks - board.cards.countP (·.suit = suit) }
    lowerBound := ← if bound = "-1" then some none else bound.toNat?.map some
    plan }

end FreeCell
