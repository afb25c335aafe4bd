// Klondike. A plan's cost is its draws and its moves to columns, and one more for each card that
// comes back, since that goes home twice.
//
// A move is a card and its target: a card, kFloor or kHome. A plan leaves out the draws, since a
// card of the stock or the waste is played as soon as they bring it up. The inspector's piles are
// the columns, with 64 added to each face-down card, and then the waste and the stock.
#pragma once

#include "search/search.hpp"

namespace fewmoves::klondike {

constexpr int kMaxColumns = 7;

struct Reductions {
  // steps.hpp
  bool safe_moves = true;
  bool lazy_draws = true;
  bool lazy_runs = true;
  bool lazy_twins = true;
  // bound.hpp
  bool lattice = true;
  bool passes = true;
  bool needed_parents = true;
  bool vector_instructions = true;
};

struct Deal : Board {
  Reductions reductions;
};

// Returns the deal, with a count of face-down cards for each column. Throws std::invalid_argument
// unless it is a position of Klondike.
Deal checked(Deal deal);

// Throws as `checked` does.
std::unique_ptr<Game> make_game(Deal deal);

}  // namespace fewmoves::klondike
