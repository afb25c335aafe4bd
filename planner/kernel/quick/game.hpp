// The quick search for a first win in a game of open columns. It proves nothing, and ignores costs
// and side constraints. Between its moves it sends home the safe cards, or those of autoplay.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::quick {

// Piles are numbered: the columns from 0, then the cells, and then a foundation for each suit.
constexpr int kFirstCell = freecell::kMaxColumns;
constexpr int kFirstFoundation = kFirstCell + freecell::kMaxCells;
constexpr int kPileCount = kFirstFoundation + 4;

struct Move {
  int source, target, cards;
};

// The card in each cell.
using Cells = std::vector<std::optional<int>>;

// Its outcome is kFound for a win. kExhausted only means that it has given up: it knows positions
// by a short hash, so it may have missed some.
class QuickSearch : public Search {
 public:
  using Search::Search;
  int lower_bound() const override { return 0; }
  Plan plan() override { throw std::logic_error("the quick search's moves name piles"); }
  // After kFound. Unless `moves_runs`, a run that needs room moves card by card.
  virtual std::vector<Move> moves(Cells cells, bool moves_runs) = 0;
};

// `weights` replace the fitted ones, unless there are none. Throws std::invalid_argument unless
// the deal is a position of an open game.
std::unique_ptr<QuickSearch> make_search(const freecell::Deal& deal, std::size_t memory_bytes,
                                         const std::vector<int>& weights);

}  // namespace fewmoves::quick
