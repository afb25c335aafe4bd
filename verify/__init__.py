"""All that a verdict rests on: the move rules, replay, the checks of proofs, the auditor."""
