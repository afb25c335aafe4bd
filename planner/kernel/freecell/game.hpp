// FreeCell and its relatives. A plan's cost is its detours, and under an autoplay rule also the
// foundation moves that the rule does not make.
// The inspector's piles are the columns, buried card first, and then the cards in cells. Under a
// cap, a last pile holds the number of cell moves so far.
#pragma once

#include <map>
#include <span>
#include <string>

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::freecell {

// Throws std::invalid_argument unless the search can honour the deal's side constraints.
void check_constraints(const Deal& deal, bool moves_runs);

std::unique_ptr<Game> make_game(Deal deal, bool moves_runs);

// The sizes and scales of the beam's network, by name.
std::map<std::string, int> network_shape();

// Runs a beam whose network has these weights: those of each feature in turn, and then the outputs.
// For each layer it gives a row for the state that led to the win, and one for each of `negatives`
// others. A row is the rough score, and then the features, padded with the number after the last.
std::vector<std::int16_t> training_samples(Deal deal, bool moves_runs,
                                           std::span<const std::byte> weights, std::size_t width,
                                           int negatives);

// The lattice bound by branch and bound, with which tests compare the vector code.
int plain_root_bound(const Deal& deal);

}  // namespace fewmoves::freecell
