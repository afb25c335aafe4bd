import Checker.ClosedSet
import Checker.LossByRank
/-! # The checker. `Theorems.lean` says what it means when it accepts. -/
namespace FreeCell

/-- Checks a claim against the bytes of `members.bin`. An error says why it is not proved. -/
def check (claim : Claim) (members : ByteArray) : Except String Unit :=
  let ⟨rules, board, lowerBound, plan⟩ := claim
  if !(rules.ranks ≤ 13 && board.hasWholeDeck rules && board.matchesPosition) then
    .error "the board is not a position of a game of open columns"
  else if !plan.all (wins rules board) then .error "the plan does not win"
  -- Formats 4 and 8 end in this byte. A record of format 2 ends in a target, which never is.
  else if members[members.size - 1]? = some endOfMember then
    if lowerBound.isSome then .error "the members are for a loss, which is not what is claimed"
    else if rules.build = .rank then ByRank.checkLoss (board.game rules) board.position members
    else checkLoss (board.game rules) board.position members
  else
    -- Each card in play goes home in one move, and every other move is a detour.
    let detours := lowerBound.map (· - board.cards.length)
    checkClosedSet (board.game rules) board.position detours members

end FreeCell
