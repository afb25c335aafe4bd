import Text
/-!
# Shows what `Rules.lean` allows, so that tests can compare it with other move rules

It reads claims from standard input, one a line, with `;` for their line breaks. For each it prints
a line: whether the board is won, and then each legal move with the board after it.
-/
open FreeCell

def main : IO Unit := do
  for line in ← (← IO.getStdin).lines do
    let some claim := readClaim (line.replace ";" "\n") | throw (.userError s!"Not a claim: {line}")
    let moves := moveNames.filterMap fun (move, name) =>
      (claim.board.play claim.rules move).map fun next => ";".intercalate (name :: next.lines)
    IO.println ("|".intercalate (toString (wins claim.rules claim.board []) :: moves))
