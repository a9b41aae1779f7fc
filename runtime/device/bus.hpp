// Learns how a GPU is attached to its host.
#pragma once

#include "core/placement.hpp"
#include "device/directory.hpp"
#include "model/models.hpp"

namespace furl::device {

/// Those of `allowed` that share a node with the GPU, or all of them if none does.
core::Processors nearest_processors(const GpuInfo& info, const core::Processors& allowed);

/// From the models, or else measured now, in the device's pool, which must be empty.
model::Bus bus_of(Device& device, model::Models& models, const core::Processors& allowed);

}  // namespace furl::device
