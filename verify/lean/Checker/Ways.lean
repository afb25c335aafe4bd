import Checker.Cards
/-!
# Ways of matching the four cards of a rank with the four above

A *way* is a permutation of the suits. A set of ways has a bit for each, as a set of cards does, and
so has a set of suits.
-/
namespace FreeCell

/-- The suit to which way `k` sends suit `s`. The 24 ways are in lexicographic order. -/
def way (k s : Nat) : Nat :=
  let ways := [0x0123, 0x0132, 0x0213, 0x0231, 0x0312, 0x0321, 0x1023, 0x1032, 0x1203, 0x1230,
    0x1302, 0x1320, 0x2013, 0x2031, 0x2103, 0x2130, 0x2301, 0x2310, 0x3012, 0x3021, 0x3102, 0x3120,
    0x3201, 0x3210]
  ways.getD k 0 / 16 ^ (3 - s) % 4

/-- The suits of the cards of rank `r`. -/
@[inline] def suitsAt (cards : Cards) (r : Nat) : Nat :=
  ((cards >>> (4 * r).toUInt64) &&& 15).toNat

/-- Holds the ways that pass a test, for each of the 16 sets of suits and each number below 24. -/
def waysTable (test : (suits i k : Nat) → Bool) : Words :=
  Array.ofFn (n := 24 * 16) fun n => (cardsWhere (test (n % 16) (n / 16)) 24).toNat

@[inline] def lookUp (table : Words) (suits i : Nat) : Cards := word table (16 * i + suits)

/-- The ways that send suit `s` to one of the suits. -/
@[irreducible] def sending : Words := waysTable fun suits s k => suits.testBit (way k s)

/-- The ways that send none of the suits to suit `t`. -/
@[irreducible] def missing : Words :=
  waysTable fun suits t k => (List.range 4).all fun s => suits.testBit s → way k s ≠ t

/-- The ways that treat the suits as way `other` does. -/
@[irreducible] def agreeing : Words :=
  waysTable fun suits other k => (List.range 4).all fun s => suits.testBit s → way k s = way other s

/-- Adds to `sum` the ways that treat the suits as one of `ways` does, if that is below `n`. -/
def widen (ways : Cards) (suits : Nat) (sum : Cards) : (n : Nat) → Cards
  | 0 => sum
  | k + 1 => widen ways suits (if has ways k then sum ||| lookUp agreeing suits k else sum) k

end FreeCell
