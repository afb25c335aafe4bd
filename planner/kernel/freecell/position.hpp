// A deal, and a position as the place of each of its cards.
#pragma once

#include <vector>

#include "freecell/constraints.hpp"
#include "search/board.hpp"
#include "search/model.hpp"

namespace fewmoves {
template <class Features>
struct Network;
}

namespace fewmoves::freecell {

constexpr int kMaxColumns = 18;
constexpr int kMaxCells = 10;
constexpr int kMaxCellMoves = 255;

// Every reduction can be switched off, so that tests can show that it changes no optimum.
struct Reductions {
  bool safe_moves = true;
  bool tight_safe_moves = true;
  bool lazy_cells = true;
  bool lazy_moves = true;
  bool shortcuts = true;
  bool needless_digs = true;
  bool dead_ends = true;
  bool useful_cards = true;
  bool lattice = true;
  bool vector_instructions = true;
};

// The rule by which the game itself sends cards home, at the start and after each move. See
// Layout::safe_cards. Horne's and Raymond's rules change no optimum unless automatic moves are
// free, so they are given only for the `player` metric.
enum class Autoplay { kNone, kHorne, kRaymond, kGreedy };

class Features;
using Network = fewmoves::Network<Features>;

struct Deal : Board {
  Reductions reductions = {};
  Constraints constraints = {};
  Autoplay autoplay = Autoplay::kNone;
  const Network* network = nullptr;  // For the beam, in place of the fitted one.
};

// Throws std::invalid_argument unless the deal is a position of a game of open columns.
void check(const Deal& deal);

// The cards that may fill an empty column.
constexpr Cards fillers(const Rules& rules) {
  if (rules.fill == Fill::kKings) return kAces << 4 * (rules.ranks - 1);
  return rules.fill == Fill::kAny ? kAll : 0;
}

// Where a card lies, in three bits. A card's parents are the cards of the next rank that it may be
// put on. Suits are numbered so that each parent's is the card's own with some bits flipped.
enum Code {
  kAsDealt,        // On the card, or the floor, that it was dealt on.
  kOnFirstParent,  // The two parents of the other colour.
  kOnSecondParent,
  kOnFloor,
  kAtHome,
  kInCell,
  kOnTwinSuit,  // The parent of the same colour and another suit.
  kOnOwnSuit,
};

// The bits that turn a card's suit into that of the parent.
constexpr int suit_flip(int code) {
  constexpr int kTable = 1 << 2 * kOnFirstParent | 2 << 2 * kOnSecondParent | 3 << 2 * kOnTwinSuit;
  return kTable >> 2 * code & 3;
}

// The code of each card, as three sets. Cells and columns have no names, so positions that differ
// only in their order are one.
struct Position {
  Cards high = 0;
  Cards low = 0;
  Cards middle = 0;
  int cell_moves = 0;  // Counted only if they are capped.

  Cards with(int code) const {
    return (code & 1 ? low : ~low) & (code & 2 ? middle : ~middle) & (code & 4 ? high : ~high);
  }
  Cards home() const { return with(kAtHome); }
  Cards in_cells() const { return with(kInCell); }
  // The cards that are in no column; and those that are in one, but not as dealt.
  Cards gone() const { return high & ~middle; }
  Cards moved() const { return middle | (low & ~high); }
  Cards not_as_dealt() const { return high | middle | low; }

  void send_home(Cards cards) {
    high |= cards;
    low &= ~cards;
    middle &= ~cards;
  }
  void put_in_cells(Cards cards) {
    high |= cards;
    low |= cards;
    middle &= ~cards;
  }
  void put_in_column(int card, int code) {
    low = (low & ~only(card)) | Cards(code & 1) << card;
    middle = (middle & ~only(card)) | Cards(code >> 1 & 1) << card;
    high = (high & ~only(card)) | Cards(code >> 2) << card;
  }
  int code(int card) const {
    return has(low, card) | has(middle, card) << 1 | has(high, card) << 2;
  }
};

// A position in 20 bytes. A king has no parent, so its middle bit follows from the other two.
// That leaves eight bits for the count of cell moves.
class [[gnu::packed, gnu::aligned(4)]] Key {
 public:
  Key() = default;
  explicit Key(const Position& position)
      : first_(position.high | position.middle >> 32 << 52),
        second_(position.low | (position.middle & ~kKings) >> 44 << 52 |
                Cards(position.cell_moves) << 56),
        third_(static_cast<std::uint32_t>(position.middle)) {}

  Position position() const {
    const Cards middle = third_ | first_ >> 52 << 32 | (second_ >> 52 & 0xF) << 44;
    return {first_ & kAll, second_ & kAll, middle | (second_ & ~first_ & kKings),
            static_cast<int>(second_ >> 56)};
  }
  bool operator==(const Key& other) const {
    return ((first_ ^ other.first_) | (second_ ^ other.second_) | (third_ ^ other.third_)) == 0;
  }
  std::uint64_t hash() const { return mix(mix(first_, second_), third_); }

 private:
  std::uint64_t first_;
  std::uint64_t second_;
  std::uint32_t third_;
};

}  // namespace fewmoves::freecell
