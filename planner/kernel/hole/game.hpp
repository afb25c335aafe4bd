// Black Hole and Worm Hole. Suits play no part, so a card is its rank, from 0.
// A plan's cost is its uses of the cell. A move is a pile, or kFromCell, and whether the card goes
// to the cell.
// The inspector's piles are the deal's piles in their order, the cell, and then the hole: its card
// in the deal and all that have followed.
#pragma once

#include <vector>

#include "search/search.hpp"

namespace fewmoves::hole {

constexpr int kFromCell = -1;
constexpr int kNoCard = 15;
constexpr int kMaxPiles = 17;
// More uses of the cell than there are cards.
constexpr int kUnlimited = 62;

struct Reductions {
  bool fused = true;
  bool rank_reach = true;
  bool rank_walk = true;
  bool lone_cards = true;
};

// A board by its ranks.
struct Deal {
  std::vector<std::vector<int>> piles;  // Buried card first.
  int hole;
  int cell = kNoCard;
  int uses_left = 0;
  bool cell_plays_last = false;  // Its card stays there until the piles are empty.
  int ranks = 13;
  Reductions reductions;
};

std::unique_ptr<Game> make_game(const Board& board, Reductions reductions);

}  // namespace fewmoves::hole
