import Checker.Index
import Checker.State
/-!
# The members of a closed set, from `members.bin` of format 2

This file is all a hint. Any set that is closed is a proof, wherever its members came from.
-/
namespace FreeCell

/-- Five words for each member: each card's place in three bits, the free cards, and the count. -/
structure Members where
  words : Words
  index : Index

@[inline] def Members.size (members : Members) : Nat := members.words.size / 5

/-! With `built`, these two give each card's place. -/

@[inline] def State.bit0 (s : State) : Cards := s.low ||| s.dealt ||| s.floor
@[inline] def State.bit1 (s : State) : Cards := s.high ||| s.cell ||| s.floor

@[inline] def pushMember (words : Words) (s : State) (count : Nat) : Words :=
  words |>.push s.bit0.toNat |>.push s.bit1.toNat |>.push s.built.toNat |>.push s.free.toNat
    |>.push count

@[inline] def stateAt (words : Words) (number : Nat) : State :=
  let free := word words (5 * number + 3)
  let a := word words (5 * number)
  let b := word words (5 * number + 1)
  let built := word words (5 * number + 2)
  { dealt := a &&& ~~~(b ||| built), cell := b &&& ~~~(a ||| built), floor := a &&& b &&& ~~~built,
    low := a &&& built, high := b &&& built, inPlay := a ||| b ||| built, built, free }

@[inline] def countAt (words : Words) (number : Nat) : Nat := words.getD (5 * number + 4) 0

@[inline] def State.hash (s : State) : UInt64 := mix (mix (mix 0 s.bit0) s.bit1) s.built

/-- The state after a move, if that is legal. Target 52 is a floor, 53 a cell, and 54 home. -/
@[inline] def State.play (deal : Deal) (s : State) (c target : Nat) : Option State :=
  let rest := s.remove deal c
  if !has s.free c then none
  else if target = 54 && has s.ready c then some rest
  else if target = 53 && deal.cellFor s.cell c then some (rest.toCell c)
  else if target = 52 && deal.floorFor s.floor c then some (rest.toFloor c)
  else if has (s.freeParents deal c) target then some (rest.toParent c target)
  else none

/-- Each record gives an earlier member and a move from it. A detour adds `detourCost`. -/
def Members.read (deal : Deal) (start : State) (detourCost : Nat) (bytes : ByteArray) :
    Except String Members := do
  let total := 1 + bytes.size / 6
  if bytes.size % 6 != 0 then throw s!"member {total} is cut off"
  let mut words := pushMember (Array.emptyWithCapacity (5 * total)) start 0
  let mut parent := 0
  for number in [1:total] do
    let byte (i : Nat) := (bytes.get! (6 * (number - 1) + i)).toUInt32
    let step := byte 0 ||| byte 1 <<< 8 ||| byte 2 <<< 16 ||| byte 3 <<< 24
    parent := (parent.toUInt32 + step).toNat
    -- A later member reads as a board with no cards, from which no move is legal.
    let some child := (stateAt words parent).play deal (byte 4).toNat (byte 5).toNat
      | throw s!"member {number} is not a legal move from an earlier member"
    let count := countAt words parent + if byte 5 = 54 then 0 else detourCost
    words := pushMember words (child.settle deal) count
  return ⟨words, .build total fun number => (stateAt words number).hash⟩

end FreeCell
