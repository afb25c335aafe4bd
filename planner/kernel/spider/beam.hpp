// Spider's heuristic search. It finds plans and proves nothing.
//
// Positions from before and after a deal cannot be ranked together, so the search goes in stages.
// Each is a beam over moves of runs, until those stop bringing order. The positions that look best
// once the next row is dealt on them start the next stage.
#pragma once

#include <optional>

#include "search/index.hpp"
#include "spider/disorder.hpp"

namespace fewmoves::spider {

class StagedBeam : public Search {
 public:
  StagedBeam(const Deal& deal, std::size_t width, int, std::size_t memory_bytes)
      : Search(memory_bytes), deal_(deal), width_(width), disorder_(deal.rules.ranks) {}

  int lower_bound() const override { return 0; }
  std::uint64_t expansions() const override { return expansions_; }

  Plan plan() override {
    Plan plan;
    for (std::uint32_t link = won_; link; link = trail_[link].previous) {
      plan.push_back(trail_[link].move.encoded());
    }
    std::reverse(plan.begin(), plan.end());
    return plan;
  }

 private:
  struct State {
    Position position;
    std::uint32_t link;
    int cost;
    int score;
  };
  struct Link {
    std::uint32_t previous;
    Move move;
  };
  struct Candidate {
    int score;
    std::uint32_t parent;
    Move move;
  };

  static constexpr auto by_score = [](const auto& a, const auto& b) { return a.score < b.score; };

  // Layers with no new best score, after which a stage ends.
  static constexpr int kPatience = 8;
  static constexpr int kLastPatience = 40;

  void work(std::uint64_t most) override {
    if (trail_.empty()) start();
    if (outcome_ != Outcome::kRunning) return;
    const std::size_t end =
        std::min<std::uint64_t>(layer_.size(), next_ + std::min<std::uint64_t>(most, 512));
    for (; next_ < end; ++next_, ++expansions_) propose(next_);
    if (next_ < layer_.size()) return;
    choose_layer();
    if (outcome_ != Outcome::kRunning) return;
    const bool is_last_stage = layer_.empty() || !layer_[0].position.rows_left();
    if (layer_.empty() || ++idle_layers_ > (is_last_stage ? kLastPatience : kPatience)) {
      start_next_stage();
    }
  }

  void start() {
    budget_.charge(width_ * (8 * sizeof(State) + 64 * sizeof(Candidate)));
    trail_.emplace_back();
    dealt_.push_back({Position(deal_), 0, 0, 0});
    start_next_stage();
  }

  void start_next_stage() {
    trim_dealt();
    layer_.clear();
    next_ = idle_layers_ = 0;
    best_score_ = dealt_cutoff_ = 1 << 30;
    seen_.emplace(budget_);
    for (State& state : std::exchange(dealt_, {})) {
      if (is_new(state.position)) admit(state, layer_);
    }
    if (layer_.empty() && outcome_ == Outcome::kRunning) outcome_ = Outcome::kExhausted;
  }

  void propose(std::size_t index) {
    const State& state = layer_[index];
    int first_empty = 0;
    while (first_empty < kMaxColumns && state.position.height(first_empty)) ++first_empty;
    state.position.for_each_move(deal_, [&](const Move& move) {
      if (!move.cost()) return;
      const bool is_whole_column = move.cards == state.position.height(move.source);
      if (!state.position.height(move.target) && (move.target != first_empty || is_whole_column))
        return;
      const int score = state.score + Disorder::kMove + disorder_.change(state.position, move);
      candidates_.push_back({score, static_cast<std::uint32_t>(index), move});
    });
    if (state.position.rows_left()) try_dealing(state);
  }

  void choose_layer() {
    std::vector<State> layer;
    for (auto from = candidates_.begin(); from != candidates_.end() && layer.size() < width_;) {
      const auto to = from + std::min<std::ptrdiff_t>(2 * width_, candidates_.end() - from);
      std::nth_element(from, to, candidates_.end(), by_score);
      std::sort(from, to, by_score);
      for (; from != to && layer.size() < width_; ++from) {
        State state = layer_[from->parent];
        state.position.make(deal_, from->move);
        if (!is_new(state.position)) continue;
        record(state, from->move);
        admit(state, layer);
      }
    }
    layer_ = std::move(layer);
    candidates_.clear();
    next_ = 0;
  }

  // Scores the state and adds it to the layer. Finished runs are removed first, unless too few
  // cards would be left to deal on.
  void admit(State& state, std::vector<State>& layer) {
    Position& position = state.position;
    const int columns = static_cast<int>(deal_.columns.size());
    for (int column = 0; column < columns; ++column) {
      while (position.run_length(column) == deal_.rules.ranks &&
             (!position.rows_left() || position.size() - deal_.rules.ranks >= columns)) {
        play(state, {Card(column), kRemoved, Card(deal_.rules.ranks)});
      }
    }
    if (state.cost + position.unlinked_cards(deal_.rules.ranks) > cost_limit_) return;
    if (position.is_won() && outcome_ == Outcome::kRunning) {
      won_ = state.link;
      outcome_ = Outcome::kFound;
    }
    const int disorder = disorder_.of(position);
    state.score = disorder + Disorder::kMove * state.cost;
    if (disorder < best_score_) {
      best_score_ = disorder;
      idle_layers_ = 0;
    }
    layer.push_back(state);
  }

  // Offers the state, with the next row dealt, to the next stage. The rules demand that each empty
  // column is filled first, which is done in the least harmful way.
  void try_dealing(State state) {
    std::array<Move, kMaxColumns + 1> moves;
    int count = 0;
    for (int column = 0; column < std::ssize(deal_.columns); ++column) {
      if (state.position.height(column)) continue;
      int least = 1 << 30;
      state.position.for_each_move(deal_, [&](const Move& move) {
        if (move.target != column || move.cards == state.position.height(move.source)) return;
        if (const int change = disorder_.change(state.position, move); change < least) {
          least = change;
          moves[count] = move;
        }
      });
      if (least == 1 << 30) return;
      state.position.make(deal_, moves[count++]);
    }
    moves[count] = {kStock, 0, 0};
    state.position.make(deal_, moves[count]);
    state.score = disorder_.of(state.position) + Disorder::kMove * (state.cost + count) -
                  prospect(state.position);
    if (state.score >= dealt_cutoff_) return;
    for (int i = 0; i <= count; ++i) record(state, moves[i]);
    dealt_.push_back(state);
    if (dealt_.size() == 2 * width_) trim_dealt();
  }

  // Half of what the best move from each column would gain.
  int prospect(const Position& position) const {
    int gains[kMaxColumns] = {}, total = 0;
    position.for_each_move(deal_, [&](const Move& move) {
      if (move.cost())
        gains[move.source] = std::max(gains[move.source], -disorder_.change(position, move));
    });
    for (int gain : gains) total += gain;
    return total / 2;
  }

  void trim_dealt() {
    if (dealt_.size() <= width_) return;
    std::nth_element(dealt_.begin(), dealt_.begin() + width_, dealt_.end(), by_score);
    dealt_cutoff_ = dealt_[width_].score;
    dealt_.resize(width_);
  }

  void play(State& state, const Move& move) {
    state.position.make(deal_, move);
    record(state, move);
  }

  void record(State& state, const Move& move) {
    if (trail_.size() == trail_.capacity()) budget_.charge(2 * trail_.size() * sizeof(Link));
    trail_.push_back({state.link, move});
    state.link = static_cast<std::uint32_t>(trail_.size() - 1);
    state.cost += move.cost();
  }

  // Marks the position as seen, and returns whether it was new. A hash is enough here: a collision
  // can lose a plan, but never make a false one.
  bool is_new(const Position& position) {
    std::uint64_t hash = 0;
    for (int column = 0; column < kMaxColumns; ++column) {
      std::uint64_t part = position.rows_left() ? column + 1 : 0;
      for (int i = 0; i < position.height(column); ++i)
        part = part * 0x100000001B3 + position.cards(column)[i] + 1;
      hash += mix(part, 0);
    }
    const auto low = static_cast<std::uint32_t>(hash),
               high = static_cast<std::uint32_t>(hash >> 32) | 1;
    seen_->reserve(1);
    auto& slot = seen_->find(low, [&](std::uint32_t other) { return other == high; });
    if (slot.number) return false;
    seen_->fill(slot, low, high);
    return true;
  }

  Deal deal_;
  std::size_t width_;
  Disorder disorder_;
  std::optional<Index> seen_;
  std::vector<State> layer_;
  std::vector<State> dealt_;
  std::vector<Candidate> candidates_;
  std::vector<Link> trail_;  // From number 1.
  std::size_t next_ = 0;
  int idle_layers_ = 0;
  int best_score_ = 0;
  int dealt_cutoff_ = 0;
  std::uint32_t won_ = 0;
  std::uint64_t expansions_ = 0;
};

}  // namespace fewmoves::spider
