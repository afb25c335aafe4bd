import Checker
import Text
/-!
# The program: `checker claim.txt members.bin`

It exits with 0 if the claim is proved, 1 if not, and 2 if it gives no verdict. With `--watch-stdin`
after the files, it gives up once its standard input closes, so it cannot outlive its caller.
-/
open FreeCell

def run (claimPath membersPath : String) : IO UInt8 := do
  let some claim := readClaim (← IO.FS.readFile claimPath)
    | throw (.userError s!"{claimPath} is not a claim as `fewmoves check --unpack` writes one.")
  match check claim (← IO.FS.readBinFile membersPath) with
  | .ok () => claim.lines.forM IO.println; return 0
  | .error reason => IO.println s!"Not valid: {reason}."; return 1

def exitWhenStdinCloses : IO Unit := do
  discard (← IO.getStdin).readToEnd
  IO.Process.forceExit 2

def main (arguments : List String) : IO Unit := do
  let status ← try
      match arguments with
      | [claim, members] => run claim members
      | [claim, members, "--watch-stdin"] =>
        discard (IO.asTask exitWhenStdinCloses .dedicated)
        run claim members
      | _ => throw (.userError "Give two files: claim.txt and members.bin.")
    catch error => IO.eprintln error; pure 2
  -- Returning would wait for the task that reads standard input.
  (← IO.getStdout).flush
  IO.Process.forceExit status
