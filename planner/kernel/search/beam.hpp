// The heuristic search: one layer for each cost, of which only the most promising states go on.
// It finds plans and proves nothing. Threads share its work, and do not change its result.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "search/index.hpp"
#include "search/search.hpp"
#include "search/team.hpp"

namespace fewmoves {

template <class Model>
class Beam : public Search {
 public:
  using Key = typename Model::Key;

  Beam(const typename Model::Deal& deal, std::size_t width, int threads, std::size_t memory_bytes)
      : Search(memory_bytes),
        deal_(deal),
        width_(width),
        threads_(width < kShared ? 1 : Team::affordable(threads, memory_bytes)),
        team_(threads_) {}

  int lower_bound() const override { return 0; }
  std::uint64_t expansions() const override { return next_ - 1; }

  Plan plan() override {
    std::vector<Key> path;
    for (std::size_t number = next_; number; number = kept_[number].parent) {
      path.push_back(kept_[number].key);
    }
    std::reverse(path.begin(), path.end());
    return workers_[0].model.moves(path);
  }

  // After kFound, for fitting promises. Each full layer on the winning path gives its state on
  // that path, and then some others, spread evenly through the layer.
  std::vector<Key> winners_and_rivals(std::size_t rivals) const {
    std::vector<Key> states;
    for (std::size_t number = next_; number; number = kept_[number].parent) {
      const auto end = std::upper_bound(layer_starts_.begin(), layer_starts_.end(), number);
      const std::size_t start = end[-1];
      if (end == layer_starts_.end() || *end - start < width_ || number - start >= width_) continue;
      states.push_back(kept_[number].key);
      for (std::size_t i = 0; i < rivals; ++i) {
        states.push_back(kept_[start + (i * width_ + mix(number, i) % width_) / rivals].key);
      }
    }
    return states;
  }

 private:
  struct Candidate {
    Key key;
    std::uint32_t parent;
    int promise;
    int bound;
    Note note = 0;
  };
  struct Layer {
    std::vector<Candidate> candidates;
    int cutoff = 1 << 30;  // Enough candidates are known to be better than this.
  };

  struct alignas(64) Worker {
    Model model;
    std::vector<Child<Key>> children = {};
  };

  // Narrower beams are not worth sharing.
  static constexpr std::size_t kShared = 512;
  // For each place in a layer: the candidates that are held, since many prove to be duplicates,
  // and those that get a careful look.
  static constexpr std::size_t kHeld = 2 * Model::kAppraisedPerPlace;
  static constexpr std::size_t kAppraised = Model::kAppraisedPerPlace;

  void work(std::uint64_t most) override {
    if (!seen_) start();
    if (next_ == kept_.size()) return open_next_layer();
    expand(next_ + std::min<std::uint64_t>({most, kept_.size() - next_, 256u * threads_}));
  }

  // Calls visit(worker, i) for each i from `first` to before `end`. Workers take parts in order.
  template <class Visit>
  void share(std::size_t first, std::size_t end, Visit visit) {
    team_.run([&](int member) {
      const auto start = [&](int part) { return first + (end - first) * part / threads_; };
      for (std::size_t i = start(member); i < start(member + 1); ++i) visit(workers_[member], i);
    });
  }

  void start() {
    allowance_.take((threads_ - 1) * Team::kBytesPerThread);
    // A few layers fill at once, each to twice what it holds.
    allowance_.take(width_ * kHeld * 10 * sizeof(Candidate));
    workers_ = std::vector(threads_, Worker{Model(deal_, allowance_, threads_)});
    seen_.emplace(allowance_);
    kept_.emplace_back();
    const auto root = workers_[0].model.root();
    if (root.bound <= cost_limit_) {
      keep({root.key, 0, workers_[0].model.appraise(root.key, kNoCostLimit).promise, root.bound});
    };
  }

  void expand(std::size_t end) {
    for (std::size_t i = next_; i < end; ++i) {
      if (workers_[0].model.is_won(kept_[i].key, kept_[i].bound)) {
        next_ = i;
        outcome_ = Outcome::kFound;
        return;
      }
    }
    share(next_, end, [&](Worker& worker, std::size_t i) {
      const Parent<Key> parent{.key = kept_[i].key,
                               .note = kept_[i].note,
                               .name = static_cast<std::uint32_t>(i),
                               .promise = kept_[i].promise};
      const int bound = kept_[i].bound;
      worker.model.propose(parent, bound, cost_limit_ - cost_ - bound, worker.children);
    });
    next_ = end;
    for (Worker& worker : workers_) {
      for (const auto& child : worker.children) {
        const Candidate candidate{child.key, child.parent, child.promise, child.bound, child.note};
        if (child.cost) {
          offer(candidate, cost_ + child.cost);
        } else if (kept_.size() - layer_starts_.back() < 2 * width_ + 64) {
          keep(candidate);
        }
      }
      worker.children.clear();
    }
  }

  void offer(const Candidate& candidate, std::size_t cost) {
    if (cost >= layers_.size()) layers_.resize(cost + 1);
    Layer& layer = layers_[cost];
    if (candidate.promise >= layer.cutoff) return;
    layer.candidates.push_back(candidate);
    if (layer.candidates.size() == 2 * kHeld * width_) {
      sort_by_promise(layer.candidates);
      layer.candidates.resize(kHeld * width_);
      layer.cutoff = layer.candidates.back().promise;
    }
  }

  void open_next_layer() {
    if (++cost_ >= static_cast<int>(layers_.size())) {
      outcome_ = Outcome::kExhausted;
      return;
    }
    auto finalists = choose_finalists(std::move(layers_[cost_].candidates));
    sort_for_variety(finalists, Model::kCrowding);
    finalists.resize(std::min(width_, finalists.size()));
    layer_starts_.push_back(kept_.size());
    for (const Candidate& finalist : finalists) keep(finalist);
  }

  // The best candidates that are new and within the cost limit. Those passed over stay unseen, for
  // a later layer.
  std::vector<Candidate> choose_finalists(std::vector<Candidate> candidates) {
    sort_for_variety(candidates, Model::kCrowding / 4);
    Index in_layer(allowance_);
    in_layer.reserve(candidates.size());
    std::vector<Candidate> finalists;
    const std::size_t wanted = kAppraised * width_;
    std::size_t appraised = 0;
    for (std::uint32_t i = 0; i < candidates.size() && appraised < wanted; ++i) {
      if (is_first_sight(candidates, i, in_layer)) finalists.push_back(candidates[i]);
      // Appraisal may drop some, which makes room for more.
      if (finalists.size() == wanted || i + 1 == candidates.size()) {
        appraise(finalists, appraised);
        appraised = finalists.size();
      }
    }
    return finalists;
  }

  // Whether candidate `i` is neither kept already nor in `in_layer`, which it then joins.
  bool is_first_sight(const std::vector<Candidate>& candidates, std::uint32_t i, Index& in_layer) {
    const Key& key = candidates[i].key;
    const auto hash = static_cast<std::uint32_t>(key.hash());
    auto& slot =
        in_layer.find(hash, [&](std::uint32_t other) { return candidates[other - 1].key == key; });
    if (slot.number || find_kept(key, hash).number) return false;
    in_layer.fill(slot, hash, i + 1);
    return true;
  }

  // Gives the finalists from `first` on their true bounds, and drops those beyond the cost limit.
  void appraise(std::vector<Candidate>& finalists, std::size_t first) {
    share(first, finalists.size(), [&](Worker& worker, std::size_t i) {
      const Appraisal appraisal = worker.model.appraise(finalists[i].key, cost_limit_ - cost_);
      finalists[i].bound = appraisal.bound;
      finalists[i].promise = appraisal.promise;
    });
    const auto is_too_dear = [&](const Candidate& state) {
      return cost_ + state.bound > cost_limit_;
    };
    finalists.erase(std::remove_if(finalists.begin() + first, finalists.end(), is_too_dear),
                    finalists.end());
  }

  Index::Slot& find_kept(const Key& key, std::uint32_t hash) {
    return seen_->find(hash, [&](std::uint32_t number) { return kept_[number].key == key; });
  }

  void keep(const Candidate& candidate) {
    seen_->reserve(1);
    const auto hash = static_cast<std::uint32_t>(candidate.key.hash());
    auto& slot = find_kept(candidate.key, hash);
    if (slot.number) return;
    if (kept_.size() == kept_.capacity()) allowance_.take(2 * kept_.size() * sizeof(Candidate));
    seen_->fill(slot, hash, static_cast<std::uint32_t>(kept_.size()));
    kept_.push_back(candidate);
  }

  // States of one kind tend to share one fate, so each makes the next less welcome.
  void sort_for_variety(std::vector<Candidate>& candidates, int crowding) {
    sort_by_promise(candidates);
    std::vector<int> alike(std::bit_ceil(2 * candidates.size()));
    for (Candidate& candidate : candidates) {
      candidate.promise += crowding * alike[Model::kind(candidate.key) & (alike.size() - 1)]++;
    }
    sort_by_promise(candidates);
  }

  // Promises span a small range, so counting beats comparing.
  void sort_by_promise(std::vector<Candidate>& candidates) {
    if (candidates.empty()) return;
    int least = candidates[0].promise, most = least;
    for (const Candidate& candidate : candidates) {
      least = std::min(least, candidate.promise);
      most = std::max(most, candidate.promise);
    }
    std::vector<std::uint32_t> starts(most - least + 2);
    for (const Candidate& candidate : candidates) ++starts[candidate.promise - least + 1];
    for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    sorted_.resize(candidates.size());
    for (const Candidate& candidate : candidates) {
      sorted_[starts[candidate.promise - least]++] = candidate;
    }
    candidates.swap(sorted_);
  }

  typename Model::Deal deal_;
  std::size_t width_;
  int threads_;
  Team team_;
  std::vector<Worker> workers_;
  std::optional<Index> seen_;
  std::vector<Candidate> kept_;  // From number 1, in the order of expansion.
  std::vector<Layer> layers_;
  std::vector<Candidate> sorted_;
  std::size_t next_ = 1;
  std::vector<std::size_t> layer_starts_ = {1};
  int cost_ = 0;
};

}  // namespace fewmoves
