// The games of open columns under a user's clauses, each of which looks at one move and at the
// positions before and after it. A plan's cost is its detours.
#pragma once

#include <compare>

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::clauses {

// As the methods of Python's `Model`.
enum class Kind { kHome, kInCell, kOnFloor, kOn, kMoves, kWon, kCellsInUse, kEmptyColumns };
constexpr int kKinds = static_cast<int>(Kind::kEmptyColumns) + 1;

struct Literal {
  Kind kind;
  int subject;     // The card, or the number that a count must reach.
  int below;       // For kOn, the other card.
  bool is_before;  // It is about the position before the move, and not the one after it.
  bool is_positive;

  auto operator<=>(const Literal&) const = default;
};

using Clause = std::vector<Literal>;
using Clauses = std::vector<Clause>;

struct Reductions : freecell::Reductions {
  bool early_arrivals = true;
};

// Move t, and the position after it, must satisfy phases[t]. The board must satisfy phases[0].
// After the last phase, those from `loop_start` on come round again for ever.
//
// The game has no inspector and no series. Throws std::invalid_argument for a literal or a loop
// that is out of range.
std::unique_ptr<Game> make_game(const Board& board, const freecell::Constraints& constraints,
                                const Reductions& reductions, std::vector<Clauses> phases,
                                int loop_start);

}  // namespace fewmoves::clauses
