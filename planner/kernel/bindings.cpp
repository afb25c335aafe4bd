// The only file of the kernel that knows about Python.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <stdexcept>

#include "decision/game.hpp"
#include "freecell/distances.hpp"
#include "freecell/game.hpp"
#include "hole/game.hpp"
#include "spider/game.hpp"

namespace nb = nanobind;
using namespace fewmoves;
using namespace nb::literals;

namespace {

using Names = std::vector<std::string>;

template <class Reductions>
using Switches = std::map<std::string, bool Reductions::*>;

template <class Reductions>
Reductions all_but(const Switches<Reductions>& switches, const Names& without) {
  Reductions reductions;
  for (const auto& name : without) {
    if (!switches.contains(name)) throw std::invalid_argument("no reduction is named " + name);
    reductions.*switches.at(name) = false;
  }
  return reductions;
}

template <class Reductions>
Names names_of(const Switches<Reductions>& switches) {
  Names names;
  for (const auto& entry : switches) names.push_back(entry.first);
  return names;
}

void bind_freecell(nb::module_& module) {
  static const Switches<freecell::Reductions> switches = {
      {"safe_moves", &freecell::Reductions::safe_moves},
      {"tight_safe_moves", &freecell::Reductions::tight_safe_moves},
      {"lazy_cells", &freecell::Reductions::lazy_cells},
      {"lazy_moves", &freecell::Reductions::lazy_moves},
      {"shortcuts", &freecell::Reductions::shortcuts},
      {"needless_digs", &freecell::Reductions::needless_digs},
      {"dead_ends", &freecell::Reductions::dead_ends},
      {"lattice", &freecell::Reductions::lattice},
      {"vector_instructions", &freecell::Reductions::vector_instructions},
  };
  using freecell::Autoplay;
  static const std::map<std::string, Autoplay> autoplay_rules = {
      {"none", Autoplay::kNone},
      {"horne", Autoplay::kHorne},
      {"raymond", Autoplay::kRaymond},
      {"greedy", Autoplay::kGreedy},
  };
  module.attr("FREECELL_REDUCTIONS") = names_of(switches);
  module.def(
      "freecell",
      [](Piles columns, std::vector<int> cell_cards, int cells, int ranks, bool same_suit,
         bool kings_only, bool runs, const Names& without, freecell::Cards never_in_cell,
         std::vector<std::pair<int, int>> home_before, int max_cell_moves,
         const std::string& autoplay) {
        return freecell::make_game({columns,
                                    cell_cards,
                                    cells,
                                    ranks,
                                    same_suit,
                                    kings_only,
                                    all_but(switches, without),
                                    {never_in_cell, home_before, max_cell_moves},
                                    autoplay_rules.at(autoplay)},
                                   runs);
      },
      "columns"_a, "cell_cards"_a, "cells"_a, "ranks"_a, "same_suit"_a, "kings_only"_a, "runs"_a,
      "without"_a, "never_in_cell"_a, "home_before"_a, "max_cell_moves"_a, "autoplay"_a);
  module.attr("MAX_CELL_MOVES") = freecell::kMaxCellMoves;
  module.attr("NETWORK_SHAPE") = freecell::network_shape();
  module.def("training_samples", [](Piles columns, int cells, bool same_suit, bool runs,
                                    nb::bytes weights, std::size_t width, int negatives) {
    const std::span bytes(static_cast<const std::byte*>(weights.data()), weights.size());
    const auto rows = freecell::training_samples({columns, {}, cells, 13, same_suit, false, {}},
                                                 runs, bytes, width, negatives);
    return nb::bytes(rows.data(), rows.size() * sizeof rows[0]);
  });
  module.def("plain_lattice_bound", [](Piles columns, int ranks) {
    return freecell::plain_root_bound({columns, {}, 0, ranks, false, false, {}});
  });
}

void bind_decision(nb::module_& module) {
  using decision::Decider, decision::DecisionSearch, decision::Reductions;
  static const Switches<Reductions> switches = {
      {"safe_moves", &Reductions::safe_moves},
      {"open_parents", &Reductions::open_parents},
      {"reopening", &Reductions::reopening},
      {"merging", &Reductions::merging},
      {"vector_instructions", &Reductions::vector_instructions},
  };
  module.attr("DECISION_REDUCTIONS") = names_of(switches);
  nb::class_<DecisionSearch, Search>(module, "DecisionSearch")
      .def("take_records", [](DecisionSearch& search) {
        const std::string records = search.take_records();
        return nb::bytes(records.data(), records.size());
      });
  nb::class_<Decider>(module, "Decider")
      .def("layered_search", &Decider::layered_search)
      .def("best_first_search", &Decider::best_first_search)
      .def("shortening", &Decider::shortening);
  module.def(
      "decider",
      [](Piles columns, std::vector<int> cell_cards, int cells, int ranks, bool same_suit,
         bool kings_only, const Names& without) {
        return Decider({columns, cell_cards, cells, ranks, same_suit, kings_only, {}},
                       all_but(switches, without));
      },
      "columns"_a, "cell_cards"_a, "cells"_a, "ranks"_a, "same_suit"_a, "kings_only"_a,
      "without"_a);
}

void bind_distances(nb::module_& module) {
  using freecell::DistanceTable;
  nb::class_<DistanceTable, Search>(module, "DistanceTable")
      .def_prop_ro("size", &DistanceTable::size)
      .def("position", &DistanceTable::position)
      .def("distance", &DistanceTable::distance)
      .def("find", &DistanceTable::find);
  module.def("distance_table", [](Piles columns, std::vector<int> cell_cards, int cells, int ranks,
                                  bool same_suit, bool kings_only, std::size_t memory_bytes) {
    return freecell::make_distance_table(
        {columns, cell_cards, cells, ranks, same_suit, kings_only, {}}, memory_bytes);
  });
}

void bind_hole(nb::module_& module) {
  static const Switches<hole::Reductions> switches = {
      {"fused", &hole::Reductions::fused},
      {"rank_reach", &hole::Reductions::rank_reach},
      {"rank_walk", &hole::Reductions::rank_walk},
      {"lone_cards", &hole::Reductions::lone_cards},
  };
  module.attr("HOLE_REDUCTIONS") = names_of(switches);
  module.def(
      "hole",
      [](Piles piles, int top, std::vector<int> cell, int uses_left, bool cell_plays_last,
         int ranks, const Names& without) {
        return hole::make_game({piles, top, cell.empty() ? hole::kNoCard : cell[0], uses_left,
                                cell_plays_last, ranks, all_but(switches, without)});
      },
      "piles"_a, "hole"_a, "cell"_a, "uses_left"_a, "cell_plays_last"_a, "ranks"_a, "without"_a);
}

void bind_spider(nb::module_& module) {
  static const Switches<spider::Reductions> switches = {
      {"links", &spider::Reductions::links},
      {"column_order", &spider::Reductions::column_order},
  };
  module.attr("SPIDER_REDUCTIONS") = names_of(switches);
  module.def(
      "spider",
      [](Piles columns, std::vector<int> face_down, std::vector<int> stock, int ranks,
         const Names& without) {
        return spider::make_game({columns, face_down, stock, ranks, all_but(switches, without)});
      },
      "columns"_a, "face_down"_a, "stock"_a, "ranks"_a, "without"_a);
}

void bind_inspector(nb::module_& module) {
  nb::class_<Inspector>(module, "Inspector")
      .def("bound", &Inspector::bound)
      .def("rivals", &Inspector::rivals)
      .def("children",
           [](Inspector& inspector, const Piles& position, PathSummary summary, int slack) {
             std::vector<std::tuple<Piles, int, int, PathSummary>> children;
             for (auto& child : inspector.children(position, summary, slack)) {
               children.emplace_back(std::move(child.key), child.cost, child.bound, child.summary);
             }
             return children;
           });
}

}  // namespace

NB_MODULE(_kernel, module) {
  module.attr("NO_COST_LIMIT") = kNoCostLimit;
  nb::enum_<Outcome>(module, "Outcome")
      .value("RUNNING", Outcome::kRunning)
      .value("FOUND", Outcome::kFound)
      .value("EXHAUSTED", Outcome::kExhausted)
      .value("OUT_OF_MEMORY", Outcome::kOutOfMemory);
  nb::class_<Search>(module, "Search")
      .def("advance", &Search::advance, nb::call_guard<nb::gil_scoped_release>())
      .def("prefer_plans", &Search::prefer_plans)
      .def("plan", &Search::plan, nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("has_plan", &Search::has_plan)
      .def_prop_ro("lower_bound", &Search::lower_bound)
      .def_prop_ro("expansions", &Search::expansions)
      .def_prop_ro("memory_bytes", &Search::memory_bytes);
  bind_inspector(module);
  nb::class_<Series>(module, "Series").def("exact_search", &Series::exact_search);
  nb::class_<Game>(module, "Game")
      .def("root_bound", &Game::root_bound)
      .def("exact_search", &Game::exact_search)
      .def("beam_search", &Game::beam_search)
      .def("series", &Game::series)
      .def("inspector", &Game::inspector);
  bind_freecell(module);
  bind_decision(module);
  bind_distances(module);
  bind_hole(module);
  bind_spider(module);
}
