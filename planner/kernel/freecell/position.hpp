// A deal, and a position as the place of each of its cards.
#pragma once

#include <vector>

#include "freecell/constraints.hpp"
#include "search/board.hpp"
#include "search/model.hpp"

namespace fewmoves::freecell {

constexpr int kMaxColumns = 10;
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
  bool lattice = true;
  bool vector_instructions = true;
};

// The rule by which the game itself sends cards home, at the start and after each move. See
// Layout::safe_cards. Horne's and Raymond's rules change no optimum unless automatic moves are
// free, so they are given only for the `player` metric.
enum class Autoplay { kNone, kHorne, kRaymond, kGreedy };

struct Network;

struct Deal : Board {
  Reductions reductions = {};
  Constraints constraints = {};
  Autoplay autoplay = Autoplay::kNone;
  const Network* network = nullptr;  // For the beam, in place of the fitted one.
};

// Throws std::invalid_argument unless the deal is a position of the FreeCell family.
void check(const Deal& deal);

// Cells and columns have no names, so positions that differ only in their order are one.
//   gone  first  second
//    0      0      0     as dealt: on the card, or the floor, that it was dealt on
//    0      1      0     on its first parent
//    0      0      1     on its second parent
//    0      1      1     on the floor of a column
//    1      1      0     in a cell
//    1      0      0     home
struct Position {
  Cards gone = 0;
  Cards first = 0;
  Cards second = 0;
  int cell_moves = 0;  // Counted only if they are capped.

  Cards home() const { return gone & ~first; }
  Cards in_cells() const { return gone & first; }
  Cards moved() const { return (first | second) & ~gone; }
  Cards on_new_floors() const { return first & second; }

  void send_home(Cards cards) {
    gone |= cards;
    first &= ~cards;
    second &= ~cards;
  }
  void put_in_cells(Cards cards) {
    gone |= cards;
    first |= cards;
    second &= ~cards;
  }
  // `code` is first + 2 * second, as listed above.
  void put_in_column(int card, int code) {
    gone &= ~only(card);
    first = (first & ~only(card)) | Cards(code & 1) << card;
    second = (second & ~only(card)) | Cards(code >> 1) << card;
  }
  int code(int card) const { return has(first, card) | has(second, card) << 1; }
};

// A position in 20 bytes. A king has no parent, so its `second` bit follows from the other two.
// That leaves eight bits for the count of cell moves.
class [[gnu::packed, gnu::aligned(4)]] Key {
 public:
  Key() = default;
  explicit Key(const Position& position)
      : low_(position.gone | position.second >> 32 << 52),
        middle_(position.first | (position.second & ~kKings) >> 44 << 52 |
                Cards(position.cell_moves) << 56),
        high_(static_cast<std::uint32_t>(position.second)) {}

  Position position() const {
    const Cards second = high_ | low_ >> 52 << 32 | (middle_ >> 52 & 0xF) << 44;
    return {low_ & kAll, middle_ & kAll, second | (middle_ & ~low_ & kKings),
            static_cast<int>(middle_ >> 56)};
  }
  bool operator==(const Key& other) const {
    return ((low_ ^ other.low_) | (middle_ ^ other.middle_) | (high_ ^ other.high_)) == 0;
  }
  std::uint64_t hash() const { return mix(mix(low_, middle_), high_); }

 private:
  std::uint64_t low_;
  std::uint64_t middle_;
  std::uint32_t high_;
};

}  // namespace fewmoves::freecell
