// How the beams order their candidates, each of which has an integer `score`. Lower is better.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "search/model.hpp"

namespace fewmoves {

template <class Candidate>
class Ranking {
 public:
  // A stable counting sort, since scores span a small range.
  void sort_by_score(std::vector<Candidate>& candidates) {
    if (candidates.empty()) return;
    int lowest = candidates[0].score, highest = lowest;
    for (const Candidate& candidate : candidates) {
      lowest = std::min(lowest, candidate.score);
      highest = std::max(highest, candidate.score);
    }
    counts_.assign(highest - lowest + 2, 0);
    for (const Candidate& candidate : candidates) ++counts_[candidate.score - lowest + 1];
    for (std::size_t i = 1; i < counts_.size(); ++i) counts_[i] += counts_[i - 1];
    sorted_.resize(candidates.size());
    for (const Candidate& candidate : candidates) {
      sorted_[counts_[candidate.score - lowest]++] = candidate;
    }
    candidates.swap(sorted_);
  }

  // Sorts by score, after adding `crowding` for each better candidate that is similar. Similar
  // states tend to win or lose together, so a varied layer is more likely to hold a win.
  void sort_for_variety(std::vector<Candidate>& candidates, int crowding, auto similarity_hash) {
    sort_by_score(candidates);
    counts_.assign(std::bit_ceil(2 * candidates.size()), 0);
    for (Candidate& candidate : candidates) {
      candidate.score += crowding * counts_[similarity_hash(candidate) & (counts_.size() - 1)]++;
    }
    sort_by_score(candidates);
  }

 private:
  std::vector<Candidate> sorted_;
  std::vector<int> counts_;
};

// The place of the `i`th of `count` training samples, spread evenly through a layer.
inline std::size_t sample_place(std::size_t i, std::size_t count, std::size_t width,
                                std::uint64_t seed) {
  return (i * width + mix(seed, i) % width) / count;
}

}  // namespace fewmoves
