// Training samples for the network: in each layer of a beam that won, which state led to the win.
#pragma once

#include "freecell/model.hpp"
#include "search/beam.hpp"

namespace fewmoves::freecell {

template <class Metric>
std::vector<std::int16_t> samples_from_beam(const Deal& deal, std::size_t width, int negatives) {
  Beam<Model<Metric>> beam(deal, width, 1, ~std::size_t{0});
  std::vector<std::int16_t> rows;
  if (beam.advance(kNoCostLimit, 1e6, ~std::uint64_t{0}) != Outcome::kFound) return rows;
  MemoryBudget budget(~std::size_t{0});
  Model<Metric> model(deal, budget);
  const Layout& at = model.layout();
  int count = 0;
  for (const Key& key : beam.training_states(negatives)) {
    const Estimate estimate = model.estimate(key);
    const int outcome = count++ % (1 + negatives) ? kLostOutcome : 0;
    Network::add_sample(rows, outcome, rough_score(at.position, at.exposed, estimate.bound), at,
                        estimate);
  }
  return rows;
}

}  // namespace fewmoves::freecell
