/-!
# Sets of cards, as the bits of a word

In all of `Checker/`, a *hint* is code that needs no proof: if it were wrong, a true claim might be
refused, but no false one accepted. Loops take `fuel`, the most rounds that they can need.
-/
namespace FreeCell

abbrev Cards := UInt64

@[inline] def only (c : Nat) : Cards := if c < 64 then 1 <<< c.toUInt64 else 0
@[inline] def has (cards : Cards) (c : Nat) : Bool := cards &&& only c != 0
@[inline] def isSubset (x y : Cards) : Bool := x &&& ~~~y == 0

@[inline] def deck : Cards := 0xFFFFFFFFFFFFF
@[inline] def clubs : Cards := 0x1111111111111111
@[inline] def diamonds : Cards := 0x2222222222222222
@[inline] def hearts : Cards := 0x4444444444444444
@[inline] def spades : Cards := 0x8888888888888888

/-- The card, and the higher ones of its suit. -/
@[inline] def andHigher (c : Nat) : Cards := if c < 64 then (clubs <<< c.toUInt64) &&& deck else 0
/-- The card, and the lower ones of its suit. -/
@[inline] def andLower (c : Nat) : Cards := if c < 64 then spades >>> (63 - c.toUInt64) else 0

/-- The cards below `n` that pass a test. -/
def cardsWhere (test : Nat → Bool) : (n : Nat) → Cards
  | 0 => 0
  | n + 1 => cardsWhere test n ||| if test n then only n else 0

/-- Words are stored as `Nat`, which is unboxed below 2^63. `Array UInt64` would box each one. -/
abbrev Words := Array Nat

@[inline] def word (words : Words) (i : Nat) : UInt64 := (words.getD i 0).toUInt64
/-- A set for each card. -/
def tabulate (f : Nat → Cards) : Words := Array.ofFn (n := 64) fun c => (f c).toNat

/-- Hint: the lowest card of a set. It counts the bits below that card's, in parallel. -/
@[inline] def lowest (cards : Cards) : Nat :=
  let pairs : UInt64 := 0x3333333333333333
  let x : UInt64 := ~~~cards &&& (cards - (1 : UInt64))
  let x : UInt64 := x - ((x >>> 1) &&& 0x5555555555555555)
  let x : UInt64 := (x &&& pairs) + ((x >>> (2 : UInt64)) &&& pairs)
  ((((x + (x >>> 4)) &&& 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >>> 56).toUInt8.toNat

@[inline] def dropLowest (cards : Cards) : Cards := cards &&& (cards - 1)

theorem dropLowest_lt {cards : Cards} (h : ¬ cards = 0) :
    (dropLowest cards).toNat < cards.toNat := by
  have : cards.toNat ≠ 0 := fun e => h (UInt64.toNat_inj.1 e)
  have := cards.toNat_lt
  rw [dropLowest, UInt64.toNat_and]
  refine Nat.lt_of_le_of_lt Nat.and_le_right ?_
  simp [UInt64.toNat_sub]; omega

def addSize (cards : Cards) (sum : UInt8) : UInt8 :=
  if h : cards = 0 then sum else addSize (dropLowest cards) (sum + 1)
termination_by cards.toNat
decreasing_by exact dropLowest_lt h

@[inline] def size (cards : Cards) : Nat := (addSize cards 0).toNat

/-- Adds `f c` to `sum`, for each of the cards. -/
@[specialize] def unionOver (f : Nat → Cards) (cards sum : Cards) : Cards :=
  if _h : cards = 0 then sum else unionOver f (dropLowest cards) (sum ||| f (lowest cards))
termination_by cards.toNat
decreasing_by exact dropLowest_lt _h

/-- Whether every one of the cards passes the test. -/
@[specialize] def allCards (test : Nat → Bool) (cards : Cards) : (fuel : Nat) → Bool
  | 0 => false
  | fuel + 1 =>
    cards = 0 || (test (lowest cards) && allCards test (cards &&& ~~~only (lowest cards)) fuel)

/-! ## Parents

A card's suit has two bits. For a card that lies on a parent, two sets say which parent that is: it
is in `low` if their suits differ in the low bit, and in `high` if they differ in the high bit. -/

@[inline] def parentOf (low high : Cards) (c : Nat) : Nat :=
  (c + 4) ^^^ (if has low c then 1 else 0) ^^^ (if has high c then 2 else 0)

/-- The cards with the low bit of each suit flipped. -/
@[inline] def flipLow (cards : Cards) : Cards :=
  ((cards >>> (1 : Cards)) &&& (clubs ||| hearts)) |||
    ((cards <<< (1 : Cards)) &&& (diamonds ||| spades))

/-- The same for the high bit. -/
@[inline] def flipHigh (cards : Cards) : Cards :=
  ((cards >>> (2 : Cards)) &&& (clubs ||| diamonds)) |||
    ((cards <<< (2 : Cards)) &&& (hearts ||| spades))

/-- Follows `inside` for the cards of the mask, and `outside` for the others. -/
@[inline] def blend (mask inside outside : Cards) : Cards :=
  (mask &&& inside) ||| (~~~mask &&& outside)

/-- The cards whose `parentOf` is in the set. -/
@[inline] def childrenOf (low high cards : Cards) : Cards :=
  let same := cards >>> (4 : Cards)
  let other := flipHigh same
  blend low (blend high (flipLow other) (flipLow same)) (blend high other same)

/-- Hint: the `parentOf` each of the cards. -/
@[inline] def parentsOf (low high cards : Cards) : Cards :=
  let flipped (part : Cards) := (part &&& ~~~low) ||| flipLow (part &&& low)
  (flipped (cards &&& ~~~high) ||| flipHigh (flipped (cards &&& high))) <<< (4 : Cards)

end FreeCell
