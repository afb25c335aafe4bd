import Checker
import Proofs.Boards
import Proofs.ClosedSet
import Proofs.LossByRank
/-!
# The proof of the theorem

About the game alone:

* `Proofs/Moves.lean` states it on positions, with the help of `Count.lean`.
* `Boards.lean` ties that to `Rules.lean`.
* `Safe.lean`: sending a safe card home costs nothing.
* `Detours.lean`: a plan has at least as many detours as there are cards that pay.
* `Closed.lean`: so a closed set is a proof.

About the program: each other file of `Proofs/` proves the file of `Checker/` with the same name.
An optimum needs `State`, `Bound` and `ClosedSet`. A loss needs `Twins`, `Codes` and `Loss`, or, if
columns build by rank, `Ways`, `Matchings` and `LossByRank`.
-/
namespace FreeCell

theorem holds_of_check (h : check claim members = .ok ()) : claim.Holds := by
  obtain ⟨rules, board, lowerBound, plan⟩ := claim
  simp only [check] at h
  split at h
  · contradiction
  rename_i board_ok
  split at h
  · contradiction
  rename_i plan_ok
  obtain ⟨⟨_, whole⟩, matching⟩ := by simpa using board_ok
  obtain ⟨shows, wf⟩ := Board.matchesPosition_sound whole matching
  refine ⟨Board.hasWholeDeck_sound whole, ?_, fun other won => ?_⟩
  · rintro _ ⟨⟩; simpa using plan_ok
  · obtain ⟨detours, win, _⟩ := shows.winnable won
    split at h
    · split at h
      · contradiction
      split at h
      · exact absurd win (ByRank.checkLoss_sound h wf)
      · exact absurd win (checkLoss_sound h ‹_› wf)
    · have := checkClosedSet_sound h wf win
      cases lowerBound <;> simp [enough] at this ⊢
      omega

end FreeCell
