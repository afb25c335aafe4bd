// The heuristic score, by which the searches rank positions of equal cost: a guess at the detours
// still to come, in 64ths.
//
// A rough score is linear. A full one adds the output of a small network, whose weights
// experiments/training/fit_heuristic.py fits. No proof depends on either.
#pragma once

#include <cstring>

#include "freecell/features.hpp"

namespace fewmoves::freecell {

constexpr int kDetour = 64;

// How many cards must go home before the cards in the cells can.
inline int cell_wait(const Position& position) {
  int wait = 0;
  for (int card : Each{position.in_cells()}) {
    wait += count(~position.home() & suit_cards(card % 4) & (only(card) - 1));
  }
  return wait;
}

// The linear score. It needs no layout, so it is quick enough for every child.
inline int rough_score(const Position& position, Cards exposed, int bound) {
  return kDetour * bound + 28 * count(position.in_cells()) + 3 * cell_wait(position) +
         52 * count(exposed) - 10 * count(position.home());
}

constexpr int kMinRoughScore = -10 * kCardCount;

// One layer of rectified units, in integers so that every machine finds the same plan.
struct Network {
  static constexpr int kUnits = 32;
  // Each weight is this many times its real value.
  static constexpr int kInputScale = 128;
  static constexpr int kOutputScale = 16;

  int correction(const Layout& at, Estimate estimate) const {
    typedef std::int16_t Lanes __attribute__((vector_size(32), aligned(2), may_alias));
    constexpr int kLanes = 16, kVectors = kUnits / kLanes;
    Lanes units[kVectors] = {};
    Features::for_each(at, estimate, [&](int feature) {
      const auto* row = reinterpret_cast<const Lanes*>(inputs[feature]);
      for (int v = 0; v < kVectors; ++v) units[v] += row[v];
    });
    std::int16_t sums[kUnits];
    std::memcpy(sums, units, sizeof sums);
    int total = 0;
    for (int unit = 0; unit < kUnits; ++unit) {
      total += std::max<std::int16_t>(sums[unit], 0) * outputs[unit];
    }
    return total / (kInputScale * kOutputScale);
  }

  alignas(64) std::int16_t inputs[Features::kCount][kUnits];
  std::int16_t outputs[kUnits];
};

inline constexpr Network kFittedNetwork = {
#include "freecell/weights.inc"
};

}  // namespace fewmoves::freecell
