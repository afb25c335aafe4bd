import Proofs
/-! # What is proved. `check` is the function that `Main.lean` runs. -/
set_option autoImplicit false
namespace FreeCell

/-- Whatever the bytes of the proof: if the checker accepts a claim, the claim is true. -/
theorem check_sound (claim : Claim) (members : ByteArray) :
    check claim members = .ok () → claim.Holds :=
  holds_of_check

-- The build fails unless the proof is complete, and uses only Lean's three standard axioms.
/-- info: 'FreeCell.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms check_sound

end FreeCell
