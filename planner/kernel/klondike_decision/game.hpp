// The search that decides whether a position of Klondike can be won. It ignores costs and cost
// limits, and writes no records of a loss.
#pragma once

#include <memory>

#include "decision/game.hpp"
#include "search/board.hpp"

namespace fewmoves::klondike_decision {

// Every reduction can be switched off, so that tests can show that it changes no verdict.
struct Reductions {
  bool safe_moves = true;
  bool lazy_talon = true;
  bool lazy_returns = true;
  bool pooled_draws = true;
  bool dead_ends = true;
  bool easier_games = true;
};

// Throws std::invalid_argument unless the board is a position of Klondike.
std::unique_ptr<decision::DecisionSearch> make_search(const Board& board, Reductions reductions,
                                                      std::size_t memory_bytes);

}  // namespace fewmoves::klondike_decision
