#include "spider/training.hpp"

#include "spider/beam.hpp"

namespace fewmoves::spider {
namespace {

using State = StagedBeam::State;

// Positions that have just been dealt are the hardest to judge, so they are sampled most.
constexpr int kGroupsAfterDeal = 2;
constexpr int kLayersPerGroup = 6;
constexpr std::size_t kProbeWidth = 4;
// The charge for each card that a probe which found no win left out of place.
constexpr int kMovesPerUnlinked = 2;
constexpr int kNoOutcome = 1 << 30;

// The best score that a narrow beam reaches from the state, once it has dealt the next row. With
// no stock left it plays to the end, and that ties the scores of all stages to real moves.
int outcome_of(const State& start, StagedBeam& probe) {
  const int rows_left = start.position.rows_left();
  if (start.position.is_won()) return kMoveScore * start.cost;
  probe.restart_from(start.position);
  while (probe.go_to_next_layer()) {
    const State& best = probe.layer()[0];
    if (best.position.rows_left() < rows_left) return kMoveScore * start.cost + best.score;
  }
  const auto& closest = probe.closest();
  if (!closest.link) return kNoOutcome;
  return kMoveScore * (start.cost + closest.cost + kMovesPerUnlinked * closest.distance);
}

// Adds rows for `size` states. Every other one is a random child of the one before: a network that
// saw only what the beam keeps would not learn what is wrong with the rest.
void add_group(const StagedBeam& beam, StagedBeam& probe, int size, std::uint64_t seed,
               std::vector<std::int16_t>& rows) {
  const auto& layer = beam.layer();
  std::vector<State> states;
  std::vector<int> outcomes;
  for (int i = 0; i < size; ++i) {
    states.push_back(i % 2 ? beam.some_child(states.back(), mix(i, seed))
                           : layer[sample_place(i, size, layer.size(), seed)]);
    outcomes.push_back(outcome_of(states.back(), probe));
  }
  const int best = *std::min_element(outcomes.begin(), outcomes.end());
  for (int i = 0; i < size && best != kNoOutcome; ++i) {
    const Layout at = beam.layout_of(states[i].position);
    const int rough = kMoveScore * (states[i].cost - states[0].cost) + rough_score(at);
    Network::add_sample(rows, std::min(outcomes[i] - best, kLostOutcome), rough, at);
  }
}

}  // namespace

std::map<std::string, int> network_shape() { return Network::shape(); }

std::vector<std::int16_t> training_samples(Deal deal, std::span<const std::byte> weights,
                                           std::size_t width, int group_size) {
  deal.face_down.resize(deal.columns.size());
  check(deal);
  const auto network = Network::from_bytes(weights);
  StagedBeam beam(deal, width, 1, ~std::size_t{0}, *network);
  StagedBeam probe(deal, kProbeWidth, 1, ~std::size_t{0}, *network);
  std::vector<std::int16_t> rows;
  int rows_left = Position(deal).rows_left();
  for (std::uint64_t seed = Position(deal).hash(); beam.go_to_next_layer();) {
    const int before = std::exchange(rows_left, beam.layer()[0].position.rows_left());
    seed = mix(seed, 0);
    const int groups = rows_left < before ? kGroupsAfterDeal : seed % kLayersPerGroup == 0;
    for (int i = 0; i < groups; ++i) add_group(beam, probe, group_size, mix(seed, i + 1), rows);
  }
  return rows;
}

}  // namespace fewmoves::spider
