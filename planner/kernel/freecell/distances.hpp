// The exact distance to a win from every position that a small deal can reach. No move is pruned.
#pragma once

#include <memory>
#include <optional>

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::freecell {

// Its outcome is kExhausted once every distance is known. Positions are numbered from 0, and are
// given as the inspector's piles.
class DistanceTable : public Search {
 public:
  using Search::Search;
  int lower_bound() const override { return 0; }
  Plan plan() override { return {}; }

  virtual std::size_t size() const = 0;
  virtual Piles position(std::size_t number) = 0;
  // Nothing if the position cannot be won.
  virtual std::optional<int> distance(std::size_t number) const = 0;
  // Nothing if the deal cannot reach such a position.
  virtual std::optional<std::size_t> find(const Piles& position) const = 0;
};

std::unique_ptr<DistanceTable> make_distance_table(Deal deal, std::size_t memory_bytes);

}  // namespace fewmoves::freecell
