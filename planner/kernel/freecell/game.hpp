// FreeCell and its relatives. A plan's cost is its detours.
// The inspector's piles are the columns, buried card first, and then the cards in cells.
#pragma once

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::freecell {

std::unique_ptr<Game> make_game(Deal deal, bool moves_runs);

// The lattice bound by branch and bound, for tests to hold the vector code to.
int plain_root_bound(const Deal& deal);

}  // namespace fewmoves::freecell
