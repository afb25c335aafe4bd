// What experiments/training/fit_spider.py needs of the beam.
#pragma once

#include <map>
#include <span>
#include <string>

#include "spider/game.hpp"

namespace fewmoves::spider {

std::map<std::string, int> network_shape();

// Plays the deal with the given weights, and returns groups of samples. A group's states come from
// one layer of the beam. search/network.hpp says what a sample is.
std::vector<std::int16_t> training_samples(Deal deal, std::span<const std::byte> weights,
                                           std::size_t width, int group_size);

}  // namespace fewmoves::spider
