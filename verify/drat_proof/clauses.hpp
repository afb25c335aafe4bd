// A set of clauses, and what follows from them by unit propagation.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace drat {

// Twice its variable, plus one if it is negated, as in the proof. Zero ends a clause.
using Literal = std::uint32_t;
// No literal is in it twice.
using Clause = std::vector<Literal>;

class Clauses {
 public:
  // Counts the watchers that were looked at.
  std::size_t work = 0;

  void make_room(std::size_t literals) {
    is_true_.resize(literals);
    watchers_.resize(literals);
    reason_.resize(literals);
    misses_.resize(literals);
  }

  // Whether assuming the clause false leads to a conflict.
  bool imply(const Clause& clause) {
    if (is_refuted_ || is_satisfied(clause)) return true;
    const std::size_t facts = trail_.size();
    bool is_tautology = false;
    for (Literal literal : clause) {
      is_tautology |= is_true_[literal];
      if (!is_tautology && !is_true_[literal ^ 1]) assign(literal ^ 1, nullptr);
    }
    const Literal* conflict = propagate();
    credit(conflict);
    for (; trail_.size() > facts; trail_.pop_back()) {
      if (!misses_[trail_.back()]) credit(reason_[trail_.back()]);
      is_true_[trail_.back()] = false;
    }
    return conflict || is_tautology;
  }

  // Adds a clause. Between calls the trail holds only units, which are never undone, so a clause
  // that they satisfy is not kept.
  void learn(Clause clause) {
    if (is_refuted_ || is_satisfied(clause)) return;
    const std::uint64_t hash = hash_of(clause);
    std::erase_if(clause, [&](Literal literal) { return is_true_[literal ^ 1]; });
    if (clause.size() < 2) {
      if (!clause.empty()) assign(clause[0], nullptr);
      is_refuted_ = clause.empty() || propagate();
      return;
    }
    clause.push_back(0);
    peak_literals_ = std::max(peak_literals_, literals_ += clause.capacity());
    Literal* kept = clauses_.emplace(hash, std::move(clause))->second.data();
    for (int i : {0, 1}) watchers_[kept[i]].push_back({kept, kept[1 - i], !kept[2]});
  }

  // Deletes a clause with this hash. A collision is harmless: any deletion only weakens the set.
  void forget(const Clause& clause) {
    const auto found = clauses_.find(hash_of(clause));
    if (found == clauses_.end()) return;
    const Literal* kept = found->second.data();
    for (int i : {0, 1}) {
      work += watchers_[kept[i]].size();
      std::erase_if(watchers_[kept[i]], [&](Watcher watcher) { return watcher.clause == kept; });
    }
    literals_ -= found->second.capacity();
    clauses_.erase(found);
  }

  std::size_t memory_bytes() const {
    return 80 * watchers_.size() + 150 * clauses_.size() + 4 * peak_literals_;
  }

 private:
  // A clause is watched at its first two literals. While `blocker` is true it needs no look.
  struct Watcher {
    Literal* clause;
    Literal blocker;
    bool is_binary;
  };
  struct Queue {
    std::vector<Literal> literals;
    std::size_t next = 0;
  };

  bool is_satisfied(const Clause& clause) const {
    return std::any_of(clause.begin(), clause.end(),
                       [&](Literal literal) { return is_true_[literal]; });
  }

  // A hash that ignores the order of the literals.
  static std::uint64_t hash_of(const Clause& clause) {
    std::uint64_t sum = 0;
    for (std::uint64_t word : clause) {
      for (int round = 0; round < 3; ++round) word = (word ^ word >> 31) * 0x9E3779B97F4A7C15;
      sum += word;
    }
    return sum;
  }

  // Makes the literal true. Those that lately led to conflicts are propagated first, which saves
  // two thirds of the work. The order cannot change whether there is a conflict.
  void assign(Literal literal, const Literal* reason) {
    is_true_[trail_.emplace_back(literal)] = true;
    reason_[literal] = reason;
    const std::uint32_t misses = ++misses_[literal];
    queues_[reason ? (misses > 3) + (misses > 12) + (misses > 80) : 0].literals.push_back(literal);
    __builtin_prefetch(watchers_[literal ^ 1].data());
  }

  void credit(const Literal* clause) {
    for (; clause && *clause; ++clause) {
      if (!is_true_[*clause]) misses_[*clause ^ 1] = 0;
    }
  }

  Literal next_to_propagate() {
    for (Queue& queue : queues_) {
      if (queue.next < queue.literals.size()) return queue.literals[queue.next++];
    }
    return 0;
  }

  // Returns a clause that has become false, if any has.
  const Literal* propagate() {
    const Literal* conflict = nullptr;
    for (Literal literal; !conflict && (literal = next_to_propagate());) {
      conflict = visit_watchers_of(literal ^ 1);
    }
    for (Queue& queue : queues_) queue.literals.resize(queue.next = 0);
    return conflict;
  }

  const Literal* visit_watchers_of(Literal falsified) {
    auto& watchers = watchers_[falsified];
    work += 1 + watchers.size();
    for (std::size_t i = watchers.size(); i--;) {
      auto& [clause, blocker, is_binary] = watchers[i];
      if (is_true_[blocker]) continue;
      if (!is_binary) {
        if (clause[0] == falsified) std::swap(clause[0], clause[1]);
        if (is_true_[blocker = clause[0]]) continue;
        Literal* other = clause + 2;
        while (is_true_[*other ^ 1]) ++other;
        if (*other) {
          std::swap(clause[1], *other);
          watchers_[clause[1]].push_back(watchers[i]);
          watchers[i] = watchers.back();
          watchers.pop_back();
          continue;
        }
      }
      // All the clause's other literals are false.
      if (is_true_[blocker ^ 1]) return clause;
      assign(blocker, clause);
    }
    return nullptr;
  }

  std::unordered_multimap<std::uint64_t, Clause> clauses_;
  std::vector<Literal> trail_;
  std::array<Queue, 4> queues_;
  bool is_refuted_ = false;
  std::size_t literals_ = 0, peak_literals_ = 0;

  // By literal.
  std::vector<char> is_true_;
  std::vector<std::vector<Watcher>> watchers_;
  std::vector<const Literal*> reason_;
  // How often it has been true since it last led to a conflict.
  std::vector<std::uint32_t> misses_;
};

}  // namespace drat
