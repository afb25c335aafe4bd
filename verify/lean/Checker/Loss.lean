import Checker.Codes
import Checker.Index
/-! # The check of a loss where columns build by colour or in suit: format 4 -/
namespace FreeCell

/-! ## The members. This part is all a hint: any set that is closed is a proof. -/

/-- Four words for each member: the three bits of each card's code, and the buried cards. -/
structure LossMembers where
  words : Words
  index : Index

@[inline] def LossMembers.size (members : LossMembers) : Nat := members.words.size / 4

/-- Codes 1 to 3 are the parents, 4 is a floor, 5 a cell, and 6 as dealt. -/
@[inline] def Codes.ofBits (bit0 bit1 bit2 buried : Cards) : Codes :=
  { on1 := bit0 &&& ~~~bit2, on2 := bit1 &&& ~~~bit2, floor := bit2 &&& ~~~(bit0 ||| bit1),
    cell := bit2 &&& bit0, dealt := bit2 &&& bit1, inPlay := bit0 ||| bit1 ||| bit2, buried }

@[inline] def codesAt (words : Words) (number : Nat) : Codes :=
  .ofBits (word words (4 * number)) (word words (4 * number + 1)) (word words (4 * number + 2))
    (word words (4 * number + 3))

/-- It leaves out the parents, so codes have the same hash as a member that they lie within. -/
@[inline] def Codes.hash (s : Codes) : UInt64 :=
  mix (mix (mix (mix 0 s.dealt) s.built) s.floor) s.cell

/-- Each byte before this one flips a bit of a card's code. -/
def endOfMember : UInt8 := 255

/-- Adds to `words` the members from byte `i` on, given the bits of the codes as they stand. -/
def readCodes (deal : Deal) (start : Codes) (bytes : ByteArray) (i : Nat) (bit0 bit1 bit2 : Cards)
    (words : Words) : Except String Words :=
  if h : i < bytes.size then
    let byte := bytes[i]
    if byte = endOfMember then
      let s := Codes.ofBits bit0 bit1 bit2 0
      if !isSubset s.dealt (start.dealt &&& ~~~s.cell) || (deal.inSuit && s.on2 != 0) then
        .error s!"member {words.size / 4} gives a card a code that it cannot have"
      else
        let last := codesAt words (words.size / 4 - 1)
        let buried :=
          if last.dealt = s.dealt then last.buried else unionOver (word deal.under) s.dealt 0
        readCodes deal start bytes (i + 1) bit0 bit1 bit2
          (words |>.push bit0.toNat |>.push bit1.toNat |>.push bit2.toNat |>.push buried.toNat)
    else if byte < 192 && byte % 64 < 52 then
      let flip (k : UInt8) : Cards := (byte / 64 == k).toUInt64 <<< (byte % 64).toUInt64
      readCodes deal start bytes (i + 1) (bit0 ^^^ flip 0) (bit1 ^^^ flip 1) (bit2 ^^^ flip 2) words
    else .error s!"member {words.size / 4} has a byte with no meaning"
  else .ok words

def LossMembers.read (deal : Deal) (start : Codes) (bytes : ByteArray) :
    Except String LossMembers := do
  let total := bytes.foldl (fun n byte => n + (byte == endOfMember).toNat) 0
  let words ← readCodes deal start bytes 0 0 0 0 (Array.emptyWithCapacity (4 * total))
  return ⟨words, .build total fun number => (codesAt words number).hash⟩

/-! ## The check -/

/-- Whether the codes, once settled, lie within a member. -/
def LossMembers.covers (members : LossMembers) (deal : Deal) (s : Codes) : Bool :=
  let s := s.settle deal
  members.index.any s.hash fun number =>
    number < members.size && s.within (codesAt members.words number)

/-- Whether the codes are not won, and each of their moves is covered. -/
def LossMembers.isClosedAt (members : LossMembers) (deal : Deal) (s : Codes) : Bool :=
  s.inPlay != 0 && allCards (s.allMovesOf deal (members.covers deal)) (s.maybeFree deal) 64

/-- The first number from `number` to before `size` that fails the test. -/
@[specialize] def firstFailing (test : Nat → Bool) (size number : Nat) : Option Nat :=
  if number < size then if test number then firstFailing test size (number + 1) else some number
  else none

/-- Passes if the start is covered, and the set is closed at each of its `size` members. -/
@[inline] def lossVerdict (hasStart : Bool) (size : Nat) (isClosedAt : Nat → Bool) :
    Except String Unit :=
  if !hasStart then .error "the board lies within no member" else
  match firstFailing isClosedAt size 0 with
  | some number => .error s!"member {number} is won, or has a move that no member covers"
  | none => .ok ()

def checkLoss (game : Game) (p : Position) (bytes : ByteArray) : Except String Unit :=
  let deal := Deal.of game p
  let start := Codes.of deal p
  (LossMembers.read deal start bytes).bind fun members =>
    lossVerdict (members.covers deal start) members.size fun number =>
      members.isClosedAt deal (codesAt members.words number)

end FreeCell
