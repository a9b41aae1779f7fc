// A bad file of models is passed over with a warning, so nothing at all may be thrown.
#include <cmath>
#include <string_view>

#include <furl/detail/processor.hpp>

#include "model/knowledge.hpp"
#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Another processor's file is not read further, so the inputs have a stand-in for this one's
  // name.
  constexpr std::string_view stand_in = "PROCESSOR";
  std::string text(data, data + size);
  if (const std::size_t at = text.find(stand_in); at != std::string::npos) {
    text.replace(at, stand_in.size(), furl::detail::processor_name());
  }
  const furl::model::Knowledge knowledge = furl::model::read_models(
      file_with(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
  furl::model::listing(knowledge);
  for (const auto& [subject, histories] : knowledge.kernels) {
    for (const auto& [shape, history] : histories) {
      require(std::isfinite(history.seconds()) && history.seconds() > 0, "a shape has no time");
    }
  }
  return 0;
}
