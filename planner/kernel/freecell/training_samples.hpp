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
  for (const Key& key : beam.training_states(negatives)) {
    const std::size_t end = rows.size() + 1 + Features::kMaxPresent;
    const Estimate estimate = model.estimate(key);
    rows.push_back(static_cast<std::int16_t>(rough_score(at.position, at.exposed, estimate.bound)));
    Features::for_each(at, estimate,
                       [&](int feature) { rows.push_back(static_cast<std::int16_t>(feature)); });
    rows.resize(end, Features::kCount);
  }
  return rows;
}

}  // namespace fewmoves::freecell
