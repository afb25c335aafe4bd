import Checker
import Text
/-!
# The program: `checker claim.txt members.bin`

It exits with 0 if the claim is proved, 1 if not, and 2 if it cannot read the files.
-/
open FreeCell

def main (arguments : List String) : IO UInt32 := do
  try
    let [claimPath, membersPath] := arguments
      | throw (.userError "Give two files: claim.txt and members.bin.")
    let some claim := readClaim (← IO.FS.readFile claimPath)
      | throw (.userError s!"{claimPath} is not a claim as `fewmoves check --unpack` writes one.")
    match check claim (← IO.FS.readBinFile membersPath) with
    | .ok () => claim.lines.forM IO.println; return 0
    | .error reason => IO.println s!"Not valid: {reason}."; return 1
  catch error => IO.eprintln error; return 2
