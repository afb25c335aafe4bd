// A small network that corrects a beam's rough score. experiments/training/ fits its weights.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace fewmoves {

// The outcome of a training sample that led to no win.
constexpr int kLostOutcome = INT16_MAX;

// One layer of rectified units, in integers so that every machine finds the same plan.
// Features::for_each(state..., visit) gives the numbers, each below Features::kCount, of at most
// Features::kMaxPresent features.
template <class Features>
struct Network {
  static constexpr int kUnits = 32;
  // Each weight is this many times its real value.
  static constexpr int kInputScale = 128;
  static constexpr int kOutputScale = 16;

  int correction(const auto&... state) const {
    typedef std::int16_t Lanes __attribute__((vector_size(32), aligned(2), may_alias));
    constexpr int kLanes = 16, kVectors = kUnits / kLanes;
    Lanes units[kVectors] = {};
    Features::for_each(state..., [&](int feature) {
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

  // The rest is for the training.

  static std::map<std::string, int> shape() {
    return {{"features", Features::kCount},
            {"max_present", Features::kMaxPresent},
            {"units", kUnits},
            {"input_scale", kInputScale},
            {"output_scale", kOutputScale}};
  }

  static std::unique_ptr<Network> from_bytes(std::span<const std::byte> weights) {
    if (weights.size() != sizeof(Network)) {
      throw std::invalid_argument("the weights do not fit the network");
    }
    auto network = std::make_unique<Network>();
    std::memcpy(network.get(), weights.data(), sizeof(Network));
    return network;
  }

  // Appends a row: the score that the state turned out to deserve, its rough score, and then its
  // features, padded with Features::kCount. Only the differences within a layer matter.
  static void add_sample(std::vector<std::int16_t>& rows, int outcome, int rough_score,
                         const auto&... state) {
    const std::size_t end = rows.size() + 2 + Features::kMaxPresent;
    const auto add = [&](int number) { rows.push_back(static_cast<std::int16_t>(number)); };
    add(outcome);
    add(rough_score);
    Features::for_each(state..., add);
    rows.resize(end, Features::kCount);
  }

  alignas(64) std::int16_t inputs[Features::kCount][kUnits];
  std::int16_t outputs[kUnits];
};

}  // namespace fewmoves
