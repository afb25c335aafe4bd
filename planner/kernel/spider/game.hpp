// Spider, and Simple Simon. A plan's cost is its moves of runs; the deals and removals are the same
// in every plan. A move is its source, and its target + 16 * its number of cards. The inspector's
// piles are the columns, with 64 added to each face-down card, and then the stock.
#pragma once

#include <vector>

#include "search/search.hpp"

namespace fewmoves::spider {

constexpr int kMaxColumns = 10;
constexpr int kMaxCards = 104;
// As a source and as a target.
constexpr int kStock = 10;
constexpr int kRemoved = 11;

struct Reductions {
  bool links = true;
  bool stock = true;
  bool cycles = true;
  bool column_order = true;
};

// The beam takes positions to be similar if each column has as many of these.
enum class Likeness { kRuns, kBreaks, kFaceDown };

// How the beam plays. Its score was fitted with these values.
struct Style {
  // The price of a move, in percent. With less the beam wins more deals, and with more its wins
  // are shorter.
  int haste = 100;
  // How much of the network's output counts, in percent. It overrates some stuck positions.
  int trust = 100;
  // What each similar position in a layer adds to the score.
  int crowding = 8;
  Likeness likeness = Likeness::kRuns;
};

struct Deal : Board {
  Reductions reductions;
  Style style = {};
};

// Throws std::invalid_argument unless the deal is a Spider position.
void check(const Deal& deal);

// Whether the deal has no stock, no face-down card and no card twice, as in Simple Simon.
bool is_open(const Deal& deal);

std::unique_ptr<Game> make_game(Deal deal);

}  // namespace fewmoves::spider
