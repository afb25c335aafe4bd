"""Cards, rules, boards, moves, deals and problems. No text formats."""
