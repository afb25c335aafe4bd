import Checker.Cards
/-!
# A hash index of numbered members

It is all a hint, except that `Index.any` says yes only if its test has passed.
-/
namespace FreeCell

/-- Adds a word to a hash, whose high bits are the good ones. -/
@[inline] def mix (hash x : UInt64) : UInt64 := (hash ^^^ (hash >>> 32) ^^^ x) * 0x9E3779B97F4A7C15

/-- Open addressing. A slot is 0, or 31 bits of a member's hash over 32 bits of its number + 1. -/
structure Index where
  slots : Words

@[inline] def slotNumber (slots : Words) (i : UInt64) : Nat :=
  (i &&& (slots.size.toUInt64 - 1)).toUInt32.toNat

def emptySlot (slots : Words) (i : UInt64) : (fuel : Nat) → Nat
  | 0 => 0
  | fuel + 1 =>
    if word slots (slotNumber slots i) = 0 then slotNumber slots i else emptySlot slots (i + 1) fuel

@[inline] def Index.build (members : Nat) (hashOf : Nat → UInt64) : Index := Id.run do
  let mut slots := Array.replicate (2 ^ (Nat.log2 (members + members / 3 + 1) + 1)) 0
  for number in [0:members] do
    let key := hashOf number >>> 33
    let slot := key <<< 32 ||| (number + 1).toUInt64
    slots := slots.setIfInBounds (emptySlot slots key slots.size) slot.toNat
  return ⟨slots⟩

@[specialize] def probe (test : Nat → Bool) (slots : Words) (key i : UInt64) : (fuel : Nat) → Bool
  | 0 => false
  | fuel + 1 =>
    let slot := word slots (slotNumber slots i)
    if slot = 0 then false
    else if slot >>> 32 == key && test (slot.toUInt32 - 1).toNat then true
    else probe test slots key (i + 1) fuel

/-- Whether the number of some member with this hash passes the test. -/
@[inline] def Index.any (index : Index) (hash : UInt64) (test : Nat → Bool) : Bool :=
  probe test index.slots (hash >>> 33) (hash >>> 33) index.slots.size

end FreeCell
